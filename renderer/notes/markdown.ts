// Notes come from other people. They get no HTML of their own, no images, and links only to the web.
import MarkdownIt from 'markdown-it';

const markdown = new MarkdownIt({ html: false, breaks: true, linkify: true }).disable('image');
markdown.validateLink = (url) => /^https?:\/\//i.test(url);
markdown.core.ruler.push('plain', ({ tokens }) => {
  for (const token of tokens.flatMap((block) => [block, ...(block.children ?? [])])) {
    // A table's alignment is an inline style, which the page's policy forbids. An empty link would reload it.
    token.attrs = token.attrs?.filter(([name, value]) => name !== 'style' && value !== '') ?? null;
    // The title shows where a link really leads, and a note's headings rank below the page's own.
    if (token.type === 'link_open') token.attrSet('title', token.attrGet('href') ?? '');
    if (token.type.startsWith('heading_')) token.tag = 'h4';
  }
});

export const noteHtml = (text: string): string => markdown.render(text);
