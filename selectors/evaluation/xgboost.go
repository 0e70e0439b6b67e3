package evaluation

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"lemmata/selectors"
)

const xgboostSettings = `
objective = rank:pairwise
num_pairsample = 2
tree_method = hist
max_bin = 64
grow_policy = lossguide
max_depth = 11
max_leaves = 64
min_child_weight = 5
lambda = 60
colsample_bytree = 0.25
eta = 0.07
num_round = 560
seed = 1
`

// savedTree is a tree as xgboost saves it: each slice has an item for each node.
type savedTree struct {
	Low    []int32 `json:"left_children"`
	High   []int32 `json:"right_children"`
	Signal []uint8 `json:"split_indices"`
	// Value is the threshold, or a leaf's score.
	Value []float32 `json:"split_conditions"`
	// A signal of zero is left out of the examples, and so counts as missing.
	MissingIsLow []int `json:"default_left"`
}

// boost trains one model on some files of examples, with a folder to work in.
func boost(ctx context.Context, folder string, examples []string) (*selectors.Model, error) {
	settings, output := filepath.Join(folder, "settings"), filepath.Join(folder, "model.json")
	if err := os.WriteFile(settings, []byte(xgboostSettings), 0o600); err != nil {
		return nil, err
	}
	if said, err := exec.CommandContext(ctx, "xgboost", settings, "data="+strings.Join(examples, ";")+"?format=libsvm", "model_out="+output).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("xgboost failed: %w\n%s", err, said[max(0, len(said)-1000):])
	}
	return readModel(output)
}

func readModel(path string) (*selectors.Model, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var saved struct {
		Learner struct {
			Booster struct{ Model struct{ Trees []savedTree } } `json:"gradient_booster"`
			Shape   struct {
				Signals int `json:"num_feature,string"`
			} `json:"learner_model_param"`
		}
	}
	if err := json.Unmarshal(text, &saved); err != nil {
		return nil, err
	}
	model := &selectors.Model{Signals: saved.Learner.Shape.Signals}
	for _, tree := range saved.Learner.Booster.Model.Trees {
		root := int32(len(model.Nodes))
		model.Roots = append(model.Roots, root)
		// Breadth first, so that the two ways out of a node are next to each other.
		for order, n := []int32{0}, 0; n < len(order); n++ {
			i := order[n]
			node := selectors.Node{Value: tree.Value[i]}
			if tree.Low[i] >= 0 {
				node.Low, node.Signal, node.ZeroIsHigh = root+int32(len(order)), tree.Signal[i], tree.MissingIsLow[i] == 0
				order = append(order, tree.Low[i], tree.High[i])
			}
			model.Nodes = append(model.Nodes, node)
		}
	}
	return model, nil
}
