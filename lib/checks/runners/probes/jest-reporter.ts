// Jest takes a reporter only as a file. The preload has left the class here.
export default Reflect.get(globalThis, Symbol.for("code-improver.jest"));
