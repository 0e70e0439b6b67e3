// There is no Go code here. This file keeps `./...` out of node_modules, where some packages ship Go files.
module lemmata/editors/vscode
