package study

// Supposed returns states of a sample's world that it has not reached.
func (s Session) Supposed(sample *Sample) []int { return newSupposer(s.ctx, s.outline, sample).states }
