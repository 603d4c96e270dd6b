/** A function that gives the value kept for a key, or makes it. Past `limit` values, the least lately used is dropped. */
export function boundedCache<Value>(limit: number): (key: string, make: () => Value) => Value {
  const values = new Map<string, Value>();
  return (key, make) => {
    const value = values.get(key) ?? make();
    if (!values.delete(key) && values.size >= limit) values.delete(values.keys().next().value as string);
    values.set(key, value);
    return value;
  };
}
