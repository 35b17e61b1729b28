// Times JSON.parse and Ajv on a file of JSON lines, and prints records a second.
// Usage: node ajv.js SCHEMA RECORDS SECONDS
const { readFileSync } = require("fs");
const Ajv = require("ajv");

const [schemaPath, recordsPath, seconds] = process.argv.slice(2);
const validate = new Ajv().compile(JSON.parse(readFileSync(schemaPath, "utf8")));
// Each line becomes a string of its own, as a record from Kafka would, but outside the timing.
const lines = readFileSync(recordsPath, "utf8")
  .trimEnd()
  .split("\n")
  .map((line) => Buffer.from(line).toString());
if (validate({})) throw new Error("the schema accepts an empty record");

function rate(milliseconds) {
  const start = performance.now();
  let done = 0;
  while (performance.now() - start < milliseconds) {
    for (const line of lines) {
      if (!validate(JSON.parse(line))) throw new Error(JSON.stringify(validate.errors));
    }
    done += lines.length;
  }
  return (1000 * done) / (performance.now() - start);
}

rate(500); // Lets the JIT compiler finish.
console.log(rate(1000 * Number(seconds)));
