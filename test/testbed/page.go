package testbed

import (
	"context"
	"fmt"
	"regexp"
)

var pageURL = regexp.MustCompile(`(?m)^(http://\S+)\n`)

// Page is `hub ui` as a process.
type Page struct {
	URL string

	dir     workspace
	process *process
}

// StartPage waits until the page is served. The caller must Stop it.
func StartPage(ctx context.Context, kubeconfig []byte, flags ...string) (p *Page, err error) {
	binary, err := HubBinary()
	if err != nil {
		return nil, err
	}
	p = &Page{}
	p.dir, err = newWorkspace()
	if err != nil {
		return nil, err
	}
	err = p.dir.write("kubeconfig", kubeconfig)
	if err == nil {
		p.process, err = p.dir.start(binary, []string{"KUBECONFIG=" + p.dir.path("kubeconfig")}, append([]string{"ui"}, flags...)...)
	}
	if err != nil {
		p.dir.remove()
		return nil, err
	}
	return p, Until(ctx, func() error {
		printed := pageURL.FindStringSubmatch(p.dir.log())
		if printed == nil {
			return fmt.Errorf("hub ui has printed no URL: %s", p.dir.logTail())
		}
		p.URL = printed[1]
		return nil
	})
}

// Stop fails unless the process ends cleanly. It may be called again.
func (p *Page) Stop() error {
	defer p.dir.remove()
	if err := p.process.terminate(); err != nil {
		return fmt.Errorf("hub ui: %w\n%s", err, p.dir.logTail())
	}
	return nil
}
