// What forums make of a post, by the parsers that they use.
import { execFileSync } from 'node:child_process';
import bbobHtml from '@bbob/html';
import bbobPreset from '@bbob/preset-html5';

const unwrap = (module) => module.default ?? module;
const EXTENSIONS = ['table', 'autolink', 'strikethrough'].flatMap((name) => ['-e', name]);
const TAGS = ['b', 'i', 'u', 's', 'quote', 'code', 'list', '*', 'url', 'img', 'color', 'table'];

export const renderMarkdown = (input) =>
  execFileSync('cmark-gfm', ['--unsafe', ...EXTENSIONS], { input, encoding: 'utf8' });

/** As on a forum, an unknown tag is text, and so is all within [code]. */
export const renderBbcode = (text) =>
  unwrap(bbobHtml)(text, unwrap(bbobPreset)(), { contextFreeTags: ['code'], onlyAllowTags: TAGS });

const ENTITIES = { lt: '<', gt: '>', quot: '"', '#39': "'", amp: '&' };

/** What a reader sees of HTML or SVG, with a line for each element. */
export const visibleText = (html) =>
  html
    .replaceAll(/<(title|desc)>.*?<\/\1>/g, '')
    .replaceAll(/<\/?[a-z][^>]*>/g, '\n')
    .replaceAll(/&(lt|gt|quot|#39|amp);/g, (_, name) => ENTITIES[name])
    .replaceAll('\u2060', '');
