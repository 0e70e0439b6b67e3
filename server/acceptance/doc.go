// Package acceptance tests and times the built program against what is outside
// the repository: the corpus, the real CafeOBJ interpreter and the real editors.
//
// Its tests need the build tag `acceptance`, the corpus in the folder that
// LEMMATA_CORPUS names and the corpus's open_goals.py on PATH. They fail, and
// never skip, if something is missing. .ci/run sets all that up.
package acceptance
