package web_test

import (
	"context"
	"fmt"
	"net/url"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

const patience = 30 * time.Second

// tab is the page in headless Chromium. An exception in it, or anything that its content policy blocks, fails the test.
type tab struct {
	t   testing.TB
	ctx context.Context
}

// newTab starts a browser. With reduced motion the cards stand still, which spares the CPU.
func newTab(t testing.TB) *tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.NoSandbox, chromedp.DisableGPU, chromedp.WindowSize(1280, 900), chromedp.Flag("force-prefers-reduced-motion", true))
	browser, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(browser)
	messages, ended := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(ended)
		for message, err := range messages {
			if err != nil {
				return
			}
			if message.IsException() || message.Source == "security" {
				t.Errorf("in the page: %v", message)
			}
		}
	}()
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		<-ended
	})
	return &tab{t, ctx}
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	must(b.t, chromedp.Do(ctx, steps...))
}

// open loads a view afresh. Its parameters are given as name, value, name, value.
func (b *tab) open(s *served, view string, params ...string) {
	b.t.Helper()
	values := url.Values{}
	for i := 0; i < len(params); i += 2 {
		values.Set(params[i], params[i+1])
	}
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(s.address+"#/"+view+"?"+values.Encode()))
}

func evaluate[T any](b *tab, format string, args ...any) T {
	b.t.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
	must(b.t, err)
	return result
}

// until waits for an expression to be true, and else shows what the page says.
func (b *tab) until(format string, args ...any) {
	b.t.Helper()
	for deadline := time.Now().Add(patience); !evaluate[bool](b, "Boolean("+format+")", args...); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("never true: %s\nThe page says:\n%s", fmt.Sprintf(format, args...), evaluate[string](b, "document.body.innerText"))
		}
	}
}

// see waits for an element that holds a text.
func (b *tab) see(selector, text string) {
	b.t.Helper()
	b.until("[...document.querySelectorAll(%q)].some(e => e.checkVisibility() && e.textContent.includes(%q))", selector, text)
}

func (b *tab) text(selector string) string {
	b.t.Helper()
	return evaluate[string](b, "document.querySelector(%q)?.textContent ?? ''", selector)
}

func (b *tab) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// hit presses a shortcut. press would also type its letter into a box that the shortcut opens, which a real key does not.
func (b *tab) hit(key string) {
	b.t.Helper()
	evaluate[bool](b, "document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {key: %q, bubbles: true}))", key)
}

// click waits for an element that holds a text, and clicks its middle.
func (b *tab) click(selector, text string) {
	b.t.Helper()
	b.clickAt(selector, text, 0.5, 0.5)
}

// clickAt is click at shares of the element's width and height.
func (b *tab) clickAt(selector, text string, across, down float64) {
	b.t.Helper()
	b.see(selector, text)
	at := evaluate[[2]float64](b, `(e => {
		e.scrollIntoView({block: 'nearest'});
		const r = e.getBoundingClientRect();
		return [r.x + %g * r.width, r.y + %g * r.height];
	})([...document.querySelectorAll(%q)].find(e => e.checkVisibility() && e.textContent.includes(%q)))`, across, down, selector, text)
	b.do(chromedp.MouseClickXY(at[0], at[1]))
}

// question waits for Teach to show a segment other than the one before, and names it.
func (b *tab) question(before string) string {
	b.t.Helper()
	b.until("![undefined, %q].includes(document.querySelector('.asking-about:not([data-state=waiting]) .segment')?.textContent)", before)
	return b.text(".segment")
}

// answerKey is the key that says whether a segment shows the event.
func answerKey(shows bool) string {
	if shows {
		return "y"
	}
	return "n"
}
