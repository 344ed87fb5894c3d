package terminal

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// StatusView displays the running tasks, in lines that are redrawn on a terminal. It is safe for concurrent use.
type StatusView struct {
	printer *Printer
	mu      sync.Mutex
	heading string
	tasks   []task
	// drawnLineCount is the number of lines between the view's first line and the cursor.
	drawnLineCount int
	done, closed   chan struct{}
}

type task struct {
	name, step string
	startTime  time.Time
}

// NewStatusView starts a StatusView. Nothing else may print until it is closed.
func (p *Printer) NewStatusView() *StatusView {
	b := &StatusView{printer: p, done: make(chan struct{}), closed: make(chan struct{})}
	go func() {
		defer close(b.closed)
		for ticks := time.Tick(200 * time.Millisecond); ; {
			select {
			case <-ticks:
				b.drawLines(b.formatLines(time.Now()))
			case <-b.done:
				b.drawLines(nil)
				return
			}
		}
	}()
	return b
}

// StartTask displays step as the current step of the task name. If the output is not a terminal, it prints one line.
func (b *StatusView) StartTask(name, step string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.tasks = append(b.tasks, task{name, step, time.Now()}); b.printer.width == 0 {
		b.printer.PrintLinef("%s: %s", name, step)
	}
}

// EndTask removes the task name, and sets the view's first line to heading.
func (b *StatusView) EndTask(name, heading string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.tasks, b.heading = slices.DeleteFunc(b.tasks, func(t task) bool { return t.name == name }), heading
}

// Close stops redrawing and erases the view.
func (b *StatusView) Close() {
	close(b.done)
	<-b.closed
}

func (b *StatusView) formatLines(now time.Time) []string {
	const maxTasksShown = 10
	b.mu.Lock()
	defer b.mu.Unlock()
	lines := []string{b.heading}
	for _, t := range b.tasks[:min(maxTasksShown, len(b.tasks))] {
		lines = append(lines, fmt.Sprintf("  %-10s %4.0f s  %s", t.step, now.Sub(t.startTime).Seconds(), t.name))
	}
	if len(b.tasks) > maxTasksShown {
		lines = append(lines, fmt.Sprintf("  and %d more", len(b.tasks)-maxTasksShown))
	}
	return lines
}

func (b *StatusView) drawLines(lines []string) {
	if b.printer.width == 0 {
		return
	}
	var out strings.Builder
	if b.drawnLineCount > 0 {
		fmt.Fprintf(&out, "\x1b[%dA", b.drawnLineCount)
	}
	for _, line := range lines {
		// Truncate the line, because a wrapped line would make drawnLineCount incorrect.
		fmt.Fprintf(&out, "\r%.*s\x1b[K\n", b.printer.width-1, phrase.EscapeControlChars(line))
	}
	b.printer.write(out.String() + "\r\x1b[J")
	b.drawnLineCount = len(lines)
}
