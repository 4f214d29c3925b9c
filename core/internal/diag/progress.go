package diag

// Each report crosses into JavaScript, so smaller steps are held back.
const progressStep = 0.02

type progress struct{ from, to, reported float64 }

// Stage gives the work that follows its part of the whole conversion.
func (l *Log) Stage(from, to float64) {
	l.progress.from, l.progress.to = from, to
	l.Progress(0)
}

// Progress reports how much of the current stage is done, from 0 to 1.
func (l *Log) Progress(done float64) {
	p := &l.progress
	whole := p.from + (p.to-p.from)*min(done, 1)
	if l.OnProgress != nil && (whole >= p.reported+progressStep || whole == 1 && p.reported < 1) {
		p.reported = whole
		l.OnProgress(whole)
	}
}
