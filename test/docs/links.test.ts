import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import Slugger from 'github-slugger';
import MarkdownIt from 'markdown-it';
import { packagePath } from '../../src/platform/paths';

const markdown = new MarkdownIt();
const tokensOf = (path) => markdown.parse(readFileSync(path, 'utf8'), {});

const pages = [
  ...readdirSync(packagePath()),
  ...['docs', 'data', 'examples'].flatMap((folder) =>
    readdirSync(packagePath(folder), { recursive: true }).map((name) => join(folder, name)),
  ),
]
  .filter((name) => name.endsWith('.md'))
  .map((name) => packagePath(name));

function anchorsOf(page) {
  const slugger = new Slugger();
  return tokensOf(page)
    .filter((_token, index, tokens) => tokens[index - 1]?.type === 'heading_open')
    .map(({ children }) => slugger.slug(children.map(({ content }) => content).join('')));
}

const links = pages.flatMap((page) =>
  tokensOf(page)
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
    .filter((href) => !URL.canParse(href))
    .map((href) => {
      const [path, anchor] = decodeURI(href).split('#');
      return { page, href, anchor, target: path ? join(dirname(page), path) : page };
    }),
);

test('every link leads to a file, and every anchor to a heading', () => {
  expect(links.length).toBeGreaterThan(100);
  const broken = links.filter(
    ({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(broken.map(({ page, href }) => `${relative(packagePath(), page)}: ${href}`)).toEqual([]);
});

test('every page of the manual is linked from another', () => {
  const linked = new Set(links.filter(({ page, target }) => page !== target).map(({ target }) => target));
  expect(pages.filter((page) => page.startsWith(packagePath('docs')) && !linked.has(page))).toEqual([]);
});
