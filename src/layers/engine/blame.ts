const blamed = new WeakSet<Error>();

/** Runs a function whose errors start with the name of the layer, unless they name a layer inside it already. */
export function blaming<T>(layerName: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof Error && !blamed.has(error)) {
      blamed.add(error);
      const {message, stack} = error;
      const named = `Layer '${layerName}': ${message}`;
      Reflect.set(error, 'message', named);
      Reflect.set(
        error,
        'stack',
        stack?.replace(message, () => named),
      );
    }
    throw error;
  }
}
