declare module "*.pl" {
  const text: string;
  export default text;
}

// The peer of the benchmark, which only `benches/run wasm` installs.
declare module "swipl-wasm";
