// One route: a line that opens into its command, parameters, body and replies.
import { link } from '../../lib/address.js';
import { copy } from '../../lib/clipboard.js';
import { fill, html } from '../../lib/dom.js';
import { say } from '../../lib/sentences.js';
import { button } from '../../parts/widgets.js';
import { curlOf } from './curl.js';
import { membersOf } from './document.js';
import { lazyFold, memberList, prose } from './members.js';

/** @param {string} title @param {Child[]} content */
const part = (title, ...content) => html('section', {}, html('h3', {}, title), content);

/** @param {Route} route @param {boolean} isTrusted */
function command(route, isTrusted) {
  const text = html('pre', {}, curlOf(route, isTrusted));
  const status = html('small', { role: 'status' });
  const take = async () =>
    fill(status, say((await copy(text)) ? 'page.api.copied' : 'page.api.copy_by_hand'));
  const permalink = link({ route: route.operation.operationId }, {}, say('page.api.link'));
  const copier = button(say('page.api.copy'), take);
  return html('div', {}, text, html('div', { class: 'actions' }, copier, status, permalink));
}

/** @param {OpenApiNode[]} parameters @param {Resolve} resolve */
function parameterPart(parameters, resolve) {
  const members = parameters.map(({ name, schema, description, required }) => ({
    name,
    schema: { ...resolve(schema), ...(description && { description }) },
    required,
  }));
  return members.length > 0 && part(say('page.api.parameters'), memberList(members, resolve, true));
}

/** @param {string} title @param {OpenApiNode} message a body or a reply @param {Resolve} resolve @param {boolean} isInput */
function messagePart(title, { description, content = {} }, resolve, isInput) {
  const [type, { schema } = {}] = Object.entries(content)[0] ?? [];
  const text = prose(description ?? resolve(schema).description);
  return part(
    title,
    html('p', {}, type && [html('code', { class: 'muted' }, type), ' '], text),
    memberList(membersOf(schema, resolve), resolve, isInput),
  );
}

/** @param {OpenApiNode} responses @param {Resolve} resolve */
function replyParts(responses, resolve) {
  const all = Object.entries(responses).map(([status, reply]) => ({
    status,
    reply: resolve(reply),
  }));
  const good = all.filter(({ status }) => Number(status) < 400);
  const refusals = all
    .filter((one) => !good.includes(one))
    .map(({ status, reply }) => html('li', {}, html('code', {}, status), prose(reply.description)));
  return [
    good.map(({ status, reply }) =>
      messagePart(say('page.api.reply', { status }), reply, resolve, false),
    ),
    refusals.length > 0 && part(say('page.api.refusals'), html('ul', {}, refusals)),
  ];
}

/** @param {Route} route @param {Resolve} resolve @param {boolean} isTrusted */
export function createRoute(route, resolve, isTrusted) {
  const { method, path, operation, parameters, bodyType, needsToken } = route;
  const who = needsToken ? 'owner' : 'anyone';
  const summary = [
    html('code', { class: `method ${method.toLowerCase()}` }, method),
    html('code', { class: 'path' }, path),
    prose(operation.summary),
    html('small', { class: who }, say(`page.api.${who}`)),
  ];
  return lazyFold({ class: 'route' }, summary, () => [
    operation.description && html('p', {}, prose(operation.description)),
    command(route, isTrusted),
    parameterPart(parameters, resolve),
    bodyType && messagePart(say('page.api.body'), resolve(operation.requestBody), resolve, true),
    replyParts(operation.responses, resolve),
  ]);
}
