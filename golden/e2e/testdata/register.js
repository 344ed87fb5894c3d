// Runs a compiled program with Pulumi's mocks, and prints the inputs of its resources by name, and its outputs.
const [program, stack] = process.argv.slice(2);
const pulumi = require(require.resolve("@pulumi/pulumi", { paths: [program] }));

const opened = (_, value) => (value?.[pulumi.runtime.specialSigKey] ? value.value : value);
const seen = { resources: {}, outputs: {} };
const newResource = ({ name, type, inputs, custom }) => {
  if (custom) {
    seen.resources[`${type}::${name}`] = inputs;
  }
  return { id: `id:${stack}:${name}`, state: inputs };
};
pulumi.runtime.setMocks({ newResource, call: () => ({}) }, "p", stack, false).then(() => {
  for (const [name, value] of Object.entries(require(program))) {
    pulumi.output(value).apply((known) => known !== null && (seen.outputs[name] = known));
  }
});
process.on("exit", () => console.log(JSON.stringify(seen, opened)));
