package pvs

import (
	"context"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"slices"
	"strings"

	"lemmata/analysis/pvs/document"
	"lemmata/analysis/pvs/index"
	"lemmata/analysis/pvs/proof"
	"lemmata/analysis/workspace/parallel"
	"lemmata/selectors"
	"lemmata/selectors/evaluation"
)

// Replay is the finished proofs below a folder, as questions.
type Replay struct {
	evaluation.Corpus
	desk *desk
	root string
	// shelves are those below the root, by their files' paths from it and their names.
	shelves map[[2]string]*shelf
}

// Replay indexes a folder with the libraries that it needs. Each proof that
// cites something gives two questions: its statement, and one of those steps.
func (a *Advisor) Replay(ctx context.Context, folder string, libraries []string) (*Replay, error) {
	root, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return nil, err
	}
	c, err := a.catalogue(ctx, a.holdingFor(root, append([]string{root}, libraries...)), root)
	if err != nil {
		return nil, err
	}
	r := &Replay{desk: &desk{catalogue: c, library: c.library}, root: root, shelves: map[[2]string]*shelf{}}
	r.Library = c.library
	var files [][]*shelf
	for _, s := range c.shelves {
		if path := r.relative(s.File.Path); filepath.IsLocal(path) {
			if r.shelves[[2]string{path, s.Name}] = s; len(files) == 0 || files[len(files)-1][0].File != s.File {
				files = append(files, nil)
			}
			files[len(files)-1] = append(files[len(files)-1], s)
		}
	}
	questions := make([][]evaluation.Question, len(files))
	err = parallel.Each(ctx, len(files), func(n int) { questions[n] = r.questionsOf(files[n]) })
	r.Questions = slices.Concat(questions...)
	return r, err
}

func (r *Replay) relative(path string) string {
	relative, _ := filepath.Rel(r.root, path) // empty, and so not local, if there is none
	return filepath.ToSlash(relative)
}

// questionsOf takes the shelves of one file.
func (r *Replay) questionsOf(shelves []*shelf) (questions []evaluation.Question) {
	file := shelves[0].File
	for _, f := range document.Read(file, document.ReadSaved(file.Path)).Formulas {
		for _, s := range shelves {
			at := slices.IndexFunc(s.Facts, func(fact index.Fact) bool { return fact.Span == f.Span && fact.Name == f.Name })
			if at < 0 || len(r.Library.Facts[s.ids[at]].Cites) == 0 {
				continue
			}
			questions = append(questions, r.question(evaluation.Statement, s, at, r.Library.Facts[s.ids[at]].Cites, func(*question) {}))
			steps := f.Steps
			citing := make([]int, 0, len(steps))
			for i, step := range steps {
				if len(r.usedBy(s, at, step.Cites())) > 0 {
					citing = append(citing, i)
				}
			}
			if len(citing) > 0 {
				chosen := citing[int(crc32.ChecksumIEEE([]byte(s.Name+"."+f.Name))>>1)%len(citing)]
				path := proof.Path(steps, chosen)
				questions = append(questions, r.question(evaluation.MidProof, s, at, r.usedBy(s, at, steps[chosen].Cites()), func(q *question) { q.follow(path) }))
			}
		}
	}
	return questions
}

// usedBy returns the facts that some names mean in the proof of a fact.
func (r *Replay) usedBy(s *shelf, at int, names []string) (used []selectors.ID) {
	for _, name := range names {
		citation := index.Citation{Reference: proof.ParseReference(name)}
		if finished := s.Proofs[s.Facts[at].Name]; finished != nil {
			if i := slices.IndexFunc(finished.Citations, func(c index.Citation) bool { return c.Name == citation.Name }); i >= 0 {
				citation.Theories = finished.Citations[i].Theories
			}
		}
		used = append(used, r.desk.resolve(r.Library.Facts, s, int32(at), citation)...)
	}
	slices.Sort(used)
	return slices.Compact(used)
}

func (r *Replay) question(kind evaluation.Kind, s *shelf, at int, used []selectors.ID, show func(*question)) evaluation.Question {
	group, _, _ := strings.Cut(r.relative(s.Folder), "/")
	return evaluation.Question{
		Kind: kind, Goal: s.ids[at], Group: group, Theory: s.Library + "@" + s.Name, Used: used,
		Ask: func(reach selectors.Reach) *selectors.Query {
			q := r.desk.ask(s, at, reach)
			show(q)
			return &q.Query
		},
	}
}

// RecordedSequent is a goal as PVS printed it, and the lemma that was used next.
type RecordedSequent struct {
	// File is a path from the folder that is replayed.
	File, Theory, Formula, Sequent, Lemma string
}

// AddSequent adds a question, or says why it cannot.
func (r *Replay) AddSequent(recorded RecordedSequent) error {
	s := r.shelves[[2]string{recorded.File, recorded.Theory}]
	if s == nil {
		return fmt.Errorf("there is no theory %s in %s", recorded.Theory, recorded.File)
	}
	at := slices.IndexFunc(s.Facts, func(fact index.Fact) bool { return fact.Name == recorded.Formula })
	if at < 0 {
		return fmt.Errorf("there is no formula %s in %s", recorded.Formula, recorded.Theory)
	}
	used, sequents := r.usedBy(s, at, []string{recorded.Lemma}), proof.ReadSequents(recorded.Sequent)
	if len(used) == 0 || len(sequents) == 0 {
		return fmt.Errorf("the sequent is empty, or %s is no lemma that %s can see", recorded.Lemma, recorded.Formula)
	}
	r.Questions = append(r.Questions, r.question(evaluation.Sequent, s, at, used, func(q *question) { q.see(&sequents[0]) }))
	return nil
}

// Declaration says where a fact is stated.
type Declaration struct {
	// File is a path from the folder that is replayed, and Library that of its
	// folder, or "prelude".
	File    string `json:"file"`
	Library string `json:"library"`
	Theory  string `json:"theory"`
	Name    string `json:"name"`
	Line    int    `json:"line"`
}

// Declaration returns that of a fact.
func (r *Replay) Declaration(id selectors.ID) Declaration {
	home := r.desk.homeOf(id)
	fact, library := home.fact(r.Library, id), r.relative(home.Folder)
	if home.Library == "" {
		library = "prelude"
	} else if !filepath.IsLocal(library) {
		library = home.Library
	}
	return Declaration{r.relative(home.File.Path), library, home.Name, fact.Name, fact.Line}
}
