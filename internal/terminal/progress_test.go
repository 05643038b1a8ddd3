//go:build unix

package terminal

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/creack/pty"
)

// onTerminal returns what use writes to a terminal. Its clock is a fake one.
func onTerminal(t *testing.T, columns uint16, use func(tty *os.File)) string {
	t.Helper()
	screen, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer screen.Close() //nolint:errcheck // it was only read
	if err := pty.Setsize(tty, &pty.Winsize{Rows: 24, Cols: columns}); err != nil {
		t.Fatal(err)
	}
	shown := make(chan []byte)
	go func() {
		data, _ := io.ReadAll(screen) // Linux reports the other end's closing as an error
		shown <- data
	}()
	synctest.Test(t, func(*testing.T) { use(tty) })
	if err := tty.Close(); err != nil {
		t.Fatal(err)
	}
	return string(<-shown)
}

// work lasts until the line has been drawn once.
func work(w io.Writer) {
	p := StartProgress(w, "Working")
	p.Update(2, 4)
	p.Update(1, 4)
	time.Sleep(quietTime + redrawEvery/2)
	p.Stop()
	time.Sleep(time.Second)
}

func TestProgress(t *testing.T) {
	for _, test := range []struct {
		name, term, noColour string
		columns              uint16
		want                 string
	}{
		{"in colour", "xterm", "", 25, "Working [\x1b[32m===\x1b[0m   ]  50% 0s"},
		{"NO_COLOR", "xterm", "1", 25, "Working [===   ]  50% 0s"},
		{"narrow", "xterm", "", 5, " 50%"},
		{"dumb", "dumb", "", 80, ""},
	} {
		t.Setenv("TERM", test.term)
		t.Setenv("NO_COLOR", test.noColour)
		if test.want != "" {
			test.want = eraseLine + test.want + eraseLine
		}
		if got := onTerminal(t, test.columns, func(tty *os.File) { work(tty) }); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestQuickWorkShowsNothing(t *testing.T) {
	t.Setenv("TERM", "xterm")
	got := onTerminal(t, 80, func(tty *os.File) {
		p := StartProgress(tty, "Working")
		p.Update(1, 2)
		time.Sleep(quietTime / 2)
		p.Stop()
		time.Sleep(time.Second)
	})
	if got != "" {
		t.Errorf("got %q", got)
	}
}

func TestOtherOutputStaysWhole(t *testing.T) {
	t.Setenv("TERM", "xterm")
	got := onTerminal(t, 80, func(tty *os.File) {
		p := StartProgress(tty, "Working")
		p.Update(1, 2)
		for _, part := range []string{"one ", "line\n", "another\n"} {
			time.Sleep(time.Second + redrawEvery/3)
			fmt.Fprint(p.Beside(tty), part)
		}
		p.Stop()
	})
	left := regexp.MustCompile(`[^\n]*`+regexp.QuoteMeta(eraseLine)).ReplaceAllString(got, "")
	if left != "one line\r\nanother\r\n" || !strings.Contains(got, "line\r\n"+eraseLine+"Working") {
		t.Errorf("%q is left of %q", left, got)
	}
}

func TestNothingInAPipe(t *testing.T) {
	t.Setenv("TERM", "xterm")
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(*testing.T) { work(writer) })
	fmt.Fprint(writer, StyleFor(writer).Bad("plain"))
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	if got, err := io.ReadAll(reader); string(got) != "plain" || err != nil {
		t.Errorf("got %q and %v", got, err)
	}
}
