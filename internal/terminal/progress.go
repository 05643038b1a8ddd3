package terminal

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

const (
	// quietTime keeps quick work from flashing a line.
	quietTime   = 500 * time.Millisecond
	redrawEvery = 100 * time.Millisecond
	eraseLine   = "\r\x1b[K"
)

// Progress is a line that says how far some work has come, and is erased when
// the work ends. A nil *Progress shows nothing. It is safe for concurrent use.
type Progress struct {
	out   io.Writer
	fd    int
	style Style
	verb  string
	start time.Time

	mutex       sync.Mutex
	timer       *time.Timer // nil once stopped
	done, total int
	drawn       bool
	midLine     bool // other output has left a line unfinished
}

// StartProgress returns nil unless w is a terminal. Nothing is shown before the
// first Update.
func StartProgress(w io.Writer, verb string) *Progress {
	fd, ok := descriptor(w)
	if !ok {
		return nil
	}
	p := &Progress{out: w, fd: fd, style: StyleFor(w), verb: verb, start: time.Now()}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.timer = time.AfterFunc(quietTime, p.redraw)
	return p
}

// Update says that done parts of total are finished.
func (p *Progress) Update(done, total int) {
	if p == nil {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.done, p.total = max(p.done, done), total // workers may report out of order
}

// Stop erases the line for good.
func (p *Progress) Stop() {
	if p == nil {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
	}
	p.erase()
}

// Beside returns a writer to w that keeps clear of the line, in case w is the
// same terminal.
func (p *Progress) Beside(w io.Writer) io.Writer {
	if p == nil {
		return w
	}
	return neighbour{p, w}
}

type neighbour struct {
	progress *Progress
	out      io.Writer
}

func (n neighbour) Write(data []byte) (int, error) {
	p := n.progress
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.erase(); len(data) > 0 {
		p.midLine = data[len(data)-1] != '\n'
	}
	return n.out.Write(data)
}

func (p *Progress) erase() {
	if p.drawn {
		fmt.Fprint(p.out, eraseLine)
		p.drawn = false
	}
}

func (p *Progress) redraw() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.timer == nil {
		return
	}
	p.timer.Reset(redrawEvery)
	if p.total > 0 && !p.midLine {
		fmt.Fprint(p.out, eraseLine+p.line())
		p.drawn = true
	}
}

// line must not wrap, or a carriage return would not reach its start.
func (p *Progress) line() string {
	const usualWidth, longestBar = 80, 30
	width, _, _ := term.GetSize(p.fd)
	if width <= 0 {
		width = usualWidth // the terminal does not know its own
	}
	share := min(float64(p.done)/float64(p.total), 1)
	figures := fmt.Sprintf("%3d%% %v", int(100*share), time.Since(p.start).Truncate(time.Second))
	room := min(width-1-len(p.verb+" [] "+figures), longestBar)
	if room <= 0 {
		return figures[:min(len(figures), width-1)]
	}
	filled := int(share * float64(room))
	return fmt.Sprintf("%s [%s%*s] %s", p.verb, p.style.Good(strings.Repeat("=", filled)), room-filled, "", figures)
}
