// Reads the OpenAPI document: its routes, and the type and members of a schema.

/** The first to say something wins, but members add up. @param {OpenApiNode} whole @param {OpenApiNode} part */
function merge(whole, part) {
  const merged = { ...part, ...whole };
  if (part.properties) merged.properties = { ...part.properties, ...whole.properties };
  if (Array.isArray(part.required)) merged.required = [...part.required, ...(whole.required ?? [])];
  return merged;
}

/** @param {OpenApiNode} spec @returns {Resolve} */
export function resolverOf(spec) {
  /** @param {string} pointer */
  const at = (pointer) =>
    pointer
      .split('/')
      .slice(1)
      .reduce((node, key) => node[key.replaceAll('~1', '/')], spec);
  /** @type {Resolve} */
  const resolve = (node) => {
    const { $ref, allOf = [], ...own } = node ?? {};
    return [...($ref ? [at($ref)] : []), ...allOf].map(resolve).reduce(merge, own);
  };
  return resolve;
}

/** An empty requirement means that no token will do as well. @param {object[]} security */
const needsToken = (security) =>
  security.length > 0 && security.every((way) => Object.keys(way).length);

/** @param {OpenApiNode} spec @param {Resolve} resolve @returns {Route[]} */
export function routesOf(spec, resolve) {
  return Object.entries(spec.paths).flatMap(([path, operations]) =>
    Object.entries(operations).map(([method, operation]) => ({
      method: method.toUpperCase(),
      path,
      operation,
      parameters: (operation.parameters ?? []).map(resolve),
      bodyType: Object.keys(resolve(operation.requestBody).content ?? {})[0],
      needsToken: needsToken(operation.security ?? spec.security ?? []),
    })),
  );
}

/** As TypeScript would write it. @param {OpenApiNode} node @param {Resolve} resolve @returns {string[]} alternatives */
export function typesOf(node, resolve) {
  const { anyOf, enum: values, type, items, properties } = resolve(node);
  if (values) return values.map((/** @type {unknown} */ value) => JSON.stringify(value));
  if (anyOf && !type)
    return [...new Set([anyOf].flat().flatMap((option) => typesOf(option, resolve)))];
  return [type ?? (properties ? 'object' : [])].flat().map((name) => {
    const inner = name === 'array' && items ? typesOf(items, resolve) : [];
    if (!inner.length) return name;
    return inner.length > 1 ? `(${inner.join(' | ')})[]` : `${inner[0]}[]`;
  });
}

/**
 * Those of an object, of an array's items, and of every alternative.
 * @param {OpenApiNode | undefined} node @param {Resolve} resolve @returns {Member[]}
 */
export function membersOf(node, resolve) {
  if (!node) return [];
  const { properties = {}, required = [], items, anyOf = [] } = resolve(node);
  const own = Object.entries(properties).map(([name, schema]) => ({
    name,
    schema: resolve(schema),
    required: required.includes(name),
  }));
  const all = [...own, ...[items, ...anyOf].flatMap((part) => membersOf(part, resolve))];
  return all.filter(({ name }, index) => all.findIndex((other) => other.name === name) === index);
}
