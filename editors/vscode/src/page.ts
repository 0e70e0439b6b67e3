// The page of a webview: one script and one style sheet of the extension's own, and nothing else.

import { Uri, type Webview } from 'vscode';

export function load(webview: Webview, root: Uri, page: { title: string; style: string; script: string; webAssembly?: boolean }): void {
  const address = (file: string): string => webview.asWebviewUri(Uri.joinPath(root, file)).toString();
  webview.options = { enableScripts: true, localResourceRoots: [root] };
  webview.html = `<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}${page.webAssembly ? " 'wasm-unsafe-eval'" : ''}">
  <link rel="stylesheet" href="${address(page.style)}">
  <script type="module" src="${address(page.script)}"></script>
  <title>${page.title}</title>
</head>
<body></body>
</html>`;
}
