// Builds pages. All text goes into text nodes, never into markup.

export type Child = Node | string | false;

export function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className: string, ...children: Child[]): HTMLElementTagNameMap[Tag] {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children.filter((child) => child !== false));
  return node;
}
