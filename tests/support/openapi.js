// Holds replies to what schema/openapi.json promises.
// @ts-nocheck
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { root } from './paths.js';

export const openapi = JSON.parse(fs.readFileSync(path.join(root, 'schema/openapi.json'), 'utf8'));

/**
 * Clients must accept members that they do not know, so the document leaves its objects open. The
 * tests close them. That is done where a schema is used, so that `allOf` can still extend it.
 */
function closeObjects(node) {
  if (typeof node !== 'object' || node === null) return node;
  const { properties = {}, ...rest } = node;
  const members = Object.values(properties);
  for (const child of [...members, ...Object.values(rest)]) closeObjects(child);
  for (const schema of [...members, node.items, node.schema])
    if (schema) schema.unevaluatedProperties = false;
  return node;
}

const ajv = new Ajv({
  allErrors: true,
  strictTypes: false,
  inlineRefs: false,
  code: { optimize: false }, // Every test file compiles the schemas anew.
});
addFormats(ajv);
ajv.addVocabulary(Object.keys(openapi));
ajv.addSchema(closeObjects(structuredClone(openapi)), 'openapi');

const escape = (name) => name.replaceAll('/', '~1');

function describeError({ instancePath, message, params: { unevaluatedProperty: member } }) {
  return `body${instancePath} ${member ? `has the undocumented member '${member}'` : message}`;
}

/** Fails unless `value` fits the schema at `pointer`, such as #/components/schemas/Run. */
export function checkSchema(pointer, value, subject = pointer) {
  const validate = ajv.getSchema(`openapi${pointer}`);
  if (validate(value)) return;
  const errors = validate.errors.slice(0, 20).map(describeError).join(', ');
  assert.fail(`${subject}: ${errors}\n${JSON.stringify(value).slice(0, 2000)}`);
}

function findTemplate(route) {
  const matches = (template) => new RegExp(`^${template.replace(/\{\w+\}/, '[^/]+')}$`).test(route);
  return route in openapi.paths ? route : Object.keys(openapi.paths).find(matches);
}

/** The pointer to the documented response, and the response itself. */
function findResponse(method, route, status) {
  const template = findTemplate(route);
  const operation = openapi.paths[template]?.[method];
  const response = operation?.responses[status];
  // Outside the documented routes, the one right reply is a refusal.
  const isRefusal = !operation && status === (template ? 405 : 404);
  const reference = isRefusal ? '#/components/responses/NotFound' : response?.$ref;

  if (reference) return [reference, openapi.components.responses[path.basename(reference)]];
  return response ? [`#/paths/${escape(template)}/${method}/responses/${status}`, response] : [];
}

/** Fails on a route, status, content type, header, body or member that the document does not allow. */
export function checkReply(method, route, { status, headers, body }) {
  const subject = `${method} ${route} -> ${status}`;
  const verb = method === 'HEAD' ? 'get' : method.toLowerCase();
  const [pointer, response] = findResponse(verb, route, status);
  assert.ok(response, `${subject} is not documented: ${JSON.stringify(body)}`);

  const type = headers.get('content-type')?.split(';')[0];
  assert.ok(response.content[type], `${subject} is not documented as ${type}`);
  for (const [name, { required }] of Object.entries(response.headers ?? {})) {
    assert.ok(!required || headers.has(name), `${subject} lacks the header ${name}`);
  }
  if (method !== 'HEAD') checkSchema(`${pointer}/content/${escape(type)}/schema`, body, subject);
}
