package cheader

import (
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/runtime/image"
)

// People's programs depend on what these tests spell out. Add to it; never change it.

func TestExportIdentifiers(t *testing.T) {
	for name, want := range map[string]string{
		"add": "calc_add", "sqlite3_open": "calc_sqlite3_open", "_start": "calc__start", "2d": "calc_2d",
		"free": "calc_export_free", "to-json": "calc_export_to_2Djson", "": "calc_export_", "é": "calc_export__C3_A9",
		"export_free": "calc_export_export_5Ffree", "ingot_x": "calc_export_ingot_5Fx", "size_t": "calc_export_size_5Ft",
	} {
		if got := exportIdentifier("calc", name); got != want {
			t.Errorf("%q is %s, want %s", name, got, want)
		}
	}
}

func TestImportFields(t *testing.T) {
	cases := [][3]string{
		{"env", "log", "env_log"}, {"my_host", "get_x", "my_host_get_x"},
		{"a_b", "c", "import_a_5Fb_xc"}, {"a", "b_c", "import_a_xb_5Fc"},
		{"env", "twice", "import_env_xtwice"}, {"env", "twice", "import_env_xtwice_n2"},
		{"./lib.js", "f", "import__2E_2Flib_2Ejs_xf"}, {"co", "await", "import_co_xawait"}, {"calc", "instance", "import_calc_xinstance"},
	}
	var imports []Import
	for _, c := range cases {
		imports = append(imports, Import{Module: c[0], Name: c[1]})
	}
	nameFields("calc", imports)
	for i, c := range cases {
		if imports[i].Field != c[2] {
			t.Errorf("%q %q is %s, want %s", c[0], c[1], imports[i].Field, c[2])
		}
	}
}

func TestPrefixFor(t *testing.T) {
	for stem, want := range map[string]string{"calc": "calc", "my-lib.v2": "my_lib_v2", "7z": "wasm_7z", "": "wasm", "é": "wasm_"} {
		if got := PrefixFor(stem); got != want || CheckPrefix(got) != nil {
			t.Errorf("%q gives %q, want %q", stem, got, want)
		}
	}
}

func TestCodes(t *testing.T) {
	values := map[string]abi.Trap{}
	for _, code := range image.Codes {
		values[strings.TrimPrefix(code.Macro, "INGOT_")] = code.Value
	}
	for macro, want := range map[string]abi.Trap{
		"OK": 0, "TRAP_UNREACHABLE": 1, "TRAP_MEMORY_BOUNDS": 2, "TRAP_TABLE_BOUNDS": 3, "TRAP_UNDEFINED_ELEMENT": 4,
		"TRAP_UNINITIALIZED_ELEMENT": 5, "TRAP_CALL_TYPE": 6, "TRAP_DIVIDE_BY_ZERO": 7, "TRAP_INTEGER_OVERFLOW": 8,
		"TRAP_INVALID_CONVERSION": 9, "TRAP_STACK_EXHAUSTED": 10, "TRAP_OUT_OF_MEMORY": 11, "TRAP_EXIT": 64,
		"ERROR_MISSING_IMPORT": 65, "ERROR_BAD_GRANT": 66, "ERROR_UNSUPPORTED_CPU": 67, "TRAP_HOST": 128,
		"TRAP_NULL_REFERENCE": 12, "TRAP_NULL_FUNCTION": 13, "TRAP_NULL_STRUCT": 14, "TRAP_NULL_ARRAY": 15, "TRAP_NULL_I31": 16,
		"TRAP_NULL_EXCEPTION": 17, "TRAP_CAST": 18, "TRAP_ARRAY_BOUNDS": 19, "TRAP_UNALIGNED_ATOMIC": 20,
		"TRAP_UNSHARED_MEMORY": 21, "TRAP_UNCAUGHT_EXCEPTION": 22, "ERROR_BAD_REFERENCE": 68,
	} {
		if got, ok := values[macro]; !ok || got != want {
			t.Errorf("INGOT_%s is %d (defined: %t), want %d", macro, got, ok, want)
		}
	}
}
