// Runs modules for package node. Each line of standard input is a request in
// JSON, and is answered by a line of standard output.
"use strict";
const fs = require("node:fs");
const { WASI } = require("node:wasi");
const { crc32 } = require("node:zlib");

const block = Buffer.alloc(1 << 16);

/** Reads a line. No more is sent until it has been answered. @returns {object} */
function receive() {
  let line = "";
  while (!line.endsWith("\n")) {
    const count = fs.readSync(0, block);
    if (count === 0) process.exit();
    line += block.latin1Slice(0, count);
  }
  return JSON.parse(Buffer.from(line, "latin1").toString());
}

/** @param {object} message */
function send(message) {
  fs.writeFileSync(1, JSON.stringify(message) + "\n");
}

/** A reference of the host's. A plain number would pass for an i31. */
class Host {
  /** @param {string} word */
  constructor(word) {
    this.word = word;
  }
}

/** @type {Map<string, Host>} */
const hosts = new Map();

/** The forms of words are described in value.go. @param {string} word */
function fromWord(word) {
  if (word === "null") return null;
  if (word[0] === "i") return (Number(word.slice(1)) << 1) >> 1;
  if (word[0] !== "h") return BigInt(word);
  if (!hosts.has(word)) hosts.set(word, new Host(word));
  return hosts.get(word);
}

/** @param {unknown} value @returns {string} */
function toWord(value) {
  if (value === null) return "null";
  if (typeof value === "bigint") return BigInt.asUintN(64, value).toString();
  if (typeof value === "number") return "i" + (value & 0x7fffffff);
  return value instanceof Host ? value.word : "object";
}

/** @param {unknown} results what a call returned @returns {string[]} */
function toWords(results) {
  if (results === undefined) return [];
  return (Array.isArray(results) ? results : [results]).map(toWord);
}

/** Runs guest code, and says how it was stopped, if it was. @param {() => object} run */
function attempt(run) {
  try {
    return run();
  } catch (error) {
    if (error instanceof WebAssembly.Exception) return { trap: "uncaught exception" };
    if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) return { trap: error.message };
    throw error;
  }
}

let library, compiled, instance;

/** @param {string} name @param {number} start @param {number} size */
function bytesOf(name, start, size) {
  const { buffer } = instance.exports[name];
  return Buffer.from(buffer, start, Math.min(size, buffer.byteLength - start));
}

function state() {
  return {
    globals: library.globals.map((name) => toWords(instance.exports[name]())),
    memories: library.memories.map((name) => ({
      size: instance.exports[name].buffer.byteLength,
      sum: crc32(bytesOf(name, 0, library.chunk)),
    })),
  };
}

/** @param {string} binary in base 64 */
const compile = (binary) => new WebAssembly.Module(Buffer.from(binary, "base64"));

/** Runs a WASI command. Its clocks and random bytes are asked of the client. */
function runCommand({ binary, args, env, files, tick }) {
  const [stdin, stdout, stderr] = files.map((path, i) => fs.openSync(path, i === 0 ? "r" : "a"));
  const open = new Map([stdin, stdout, stderr].entries());
  const wasi = new WASI({ version: "preview1", args, env, stdin, stdout, stderr });
  let memory = new WebAssembly.Memory({ initial: 0 });
  // The guest can catch what is thrown here, so the first ending is the one that counts.
  let ending;
  const end = (how) => {
    ending = how;
    throw new WebAssembly.RuntimeError("ended");
  };
  const ask = (question) => {
    send(question);
    return Buffer.from(receive().bytes ?? "", "base64");
  };
  const fault = 21;
  const give = (address, size, bytes) => {
    if ((address >>> 0) + size > memory.buffer.byteLength) return fault;
    bytes().copy(Buffer.from(memory.buffer, address >>> 0));
    return 0;
  };
  const calls = {
    ...wasi.wasiImport,
    clock_res_get: (clock, address) => give(address, 8, () => Buffer.from(BigUint64Array.of(BigInt(tick)).buffer)),
    clock_time_get: (clock, precision, address) => give(address, 8, () => ask({ ask: clock === 0 ? "realtime" : "monotonic" })),
    random_get: (address, size) => give(address, size >>> 0, () => ask({ ask: "random", size: size >>> 0 })),
    fd_close: (fd) => (open.delete(fd), wasi.wasiImport.fd_close(fd)),
    fd_renumber: () => end({ failure: "it calls fd_renumber, which only wazero can confine" }),
    poll_oneoff: () => end({ failure: "it calls poll_oneoff, which only wazero can replay" }),
    proc_exit: (code) => end({ exit: code & 0xff }),
  };
  const imports = {};
  for (const [name, call] of Object.entries(calls)) {
    imports[name] = (...operands) => (ending ? end(ending) : call(...operands));
  }
  try {
    const outcome = attempt(() => {
      const { exports } = new WebAssembly.Instance(compile(binary), { wasi_snapshot_preview1: imports });
      memory = exports.memory ?? memory;
      wasi.start({ exports: { memory, _start: exports._start } });
      return {};
    });
    return ending ?? outcome;
  } finally {
    for (const fd of open.values()) fs.closeSync(fd);
  }
}

const operations = {
  load(request) {
    library = request;
    compiled = compile(request.binary);
    return {};
  },
  instantiate: () =>
    attempt(() => {
      instance = new WebAssembly.Instance(compiled);
      return state();
    }),
  call: ({ name, words }) => ({
    ...attempt(() => ({ words: toWords(instance.exports[name](...(words ?? []).map(fromWord))) })),
    ...state(),
  }),
  read({ name, start, size, sum }) {
    const bytes = bytesOf(name, start, size);
    return crc32(bytes) === sum ? {} : { bytes: bytes.toString("base64") };
  },
  run: runCommand,
};

/** Serves one request. V8 frees instances only between turns of the event loop. */
function serve() {
  const request = receive();
  try {
    send(operations[request.op](request));
  } catch (error) {
    send({ failure: String(error) });
  }
  setImmediate(serve);
}

send({});
serve();
