// Counts calls of the GPU APIs in a page, whichever library makes them.

const GL = globalThis.WebGL2RenderingContext;
const {GPUDevice, GPUQueue, GPUBuffer, GPUComputePassEncoder, GPUCanvasContext} = globalThis;

const WATCHED = {
  shaders: [
    [GL, 'linkProgram'],
    [GPUDevice, 'createComputePipeline'],
    [GPUDevice, 'createComputePipelineAsync'],
  ],
  dispatches: [
    [GL, 'drawArrays'],
    [GL, 'drawElements'],
    [GPUComputePassEncoder, 'dispatchWorkgroups'],
  ],
  uploads: [
    [GL, 'texSubImage3D'],
    [GPUQueue, 'writeBuffer'],
  ],
  downloads: [
    [GL, 'readPixels'],
    [GPUBuffer, 'mapAsync'],
    [GPUCanvasContext, 'getCurrentTexture'],
  ],
  submissions: [[GPUQueue, 'submit']],
  bindGroups: [[GPUDevice, 'createBindGroup']],
};

const totals = {};
for (const [name, methods] of Object.entries(WATCHED)) {
  totals[name] = 0;
  for (const [owner, method] of methods.filter(([each]) => each)) {
    const original = owner.prototype[method];
    owner.prototype[method] = function (...args) {
      // Uniforms are no tensor's data.
      if (!(method === 'writeBuffer' && args[0].usage & GPUBufferUsage.UNIFORM)) totals[name]++;
      return original.apply(this, args);
    };
  }
}

/** What an action, which may be asynchronous, gives; its milliseconds; and its counts of each kind of call. */
export async function measure(action) {
  const before = {...totals};
  const start = performance.now();
  const result = await action();
  const counts = Object.entries(totals).map(([name, total]) => [name, total - before[name]]);
  return {result, ms: performance.now() - start, ...Object.fromEntries(counts)};
}
