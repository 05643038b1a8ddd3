package image

import (
	"maps"
	"slices"
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

// WASIModule is the import module of WASI preview 1.
const WASIModule = "wasi_snapshot_preview1"

// HostFunc is an import that the runtime implements. Symbol takes the address
// of SystemSymbol, and then the parameters of Type.
type HostFunc struct {
	Symbol string
	Type   wasm.FuncType
}

// wasiParams spells each function's parameters: i is an i32, and I an i64.
// All but proc_exit return an i32 error number.
var wasiParams = map[string]string{
	"args_get":                "ii",
	"args_sizes_get":          "ii",
	"clock_res_get":           "ii",
	"clock_time_get":          "iIi",
	"environ_get":             "ii",
	"environ_sizes_get":       "ii",
	"fd_advise":               "iIIi",
	"fd_allocate":             "iII",
	"fd_close":                "i",
	"fd_datasync":             "i",
	"fd_fdstat_get":           "ii",
	"fd_fdstat_set_flags":     "ii",
	"fd_fdstat_set_rights":    "iII",
	"fd_filestat_get":         "ii",
	"fd_filestat_set_size":    "iI",
	"fd_filestat_set_times":   "iIIi",
	"fd_pread":                "iiiIi",
	"fd_prestat_dir_name":     "iii",
	"fd_prestat_get":          "ii",
	"fd_pwrite":               "iiiIi",
	"fd_read":                 "iiii",
	"fd_readdir":              "iiiIi",
	"fd_renumber":             "ii",
	"fd_seek":                 "iIii",
	"fd_sync":                 "i",
	"fd_tell":                 "ii",
	"fd_write":                "iiii",
	"path_create_directory":   "iii",
	"path_filestat_get":       "iiiii",
	"path_filestat_set_times": "iiiiIIi",
	"path_link":               "iiiiiii",
	"path_open":               "iiiiiIIii",
	"path_readlink":           "iiiiii",
	"path_remove_directory":   "iii",
	"path_rename":             "iiiiii",
	"path_symlink":            "iiiii",
	"path_unlink_file":        "iii",
	"poll_oneoff":             "iiii",
	"proc_exit":               "i",
	"proc_raise":              "i",
	"random_get":              "ii",
	"sched_yield":             "",
	"sock_accept":             "iii",
	"sock_recv":               "iiiiii",
	"sock_send":               "iiiii",
	"sock_shutdown":           "ii",
}

// WASINames lists the functions of WASIModule, in order.
func WASINames() []string { return slices.Sorted(maps.Keys(wasiParams)) }

// Import finds the runtime's implementation of an imported function. The caller
// must check that the module imports it with the same type.
func Import(module, name string) (HostFunc, bool) {
	params, ok := wasiParams[name]
	if !ok || module != WASIModule {
		return HostFunc{}, false
	}
	fn := HostFunc{Symbol: "runtime.Wasi"}
	for word := range strings.SplitSeq(name, "_") {
		fn.Symbol += strings.ToUpper(word[:1]) + word[1:]
	}
	for _, letter := range params {
		param := wasm.I32
		if letter == 'I' {
			param = wasm.I64
		}
		fn.Type.Params = append(fn.Type.Params, param)
	}
	if name != "proc_exit" {
		fn.Type.Results = []wasm.ValType{wasm.I32}
	}
	return fn, true
}

// IsThreadSpawn reports whether an import is the one function of wasi-threads.
func IsThreadSpawn(module, name string) bool { return module == "wasi" && name == "thread-spawn" }

// CommandImport is Import for an executable, which can also spawn threads.
func CommandImport(module, name string) (HostFunc, bool) {
	if IsThreadSpawn(module, name) {
		i32 := []wasm.ValType{wasm.I32}
		return HostFunc{Symbol: "runtime.ThreadSpawn", Type: wasm.FuncType{Params: i32, Results: i32}}, true
	}
	return Import(module, name)
}
