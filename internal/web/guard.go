package web

import (
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// With no trusted types allowed, the browser itself refuses to turn a string into markup.
const contentPolicy = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
	"require-trusted-types-for 'script'; trusted-types 'none'"

// guard admits requests that name this server, come from its own page and have the token, which it strips.
func (s *Server) guard(next http.Handler) http.Handler {
	next = http.StripPrefix("/"+s.token, next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		token, _, inside := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		switch {
		case !s.answersTo(r.Host):
			http.Error(w, "equivocal does not answer to this host name. Allow it with: equivocal serve --allow-host NAME", http.StatusForbidden)
		case !fromOwnPage(r):
			http.Error(w, "equivocal does not answer other sites.", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
			http.Error(w, "Open the whole address that equivocal serve printed. It changes at each start.", http.StatusForbidden)
		case !inside:
			http.Redirect(w, r, s.Path(), http.StatusFound)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// answersTo refuses names that someone else's DNS could point here. Any port will do, for tunnels.
func (s *Server) answersTo(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	_, err := netip.ParseAddr(name)
	is := func(allowed string) bool { return strings.EqualFold(allowed, name) }
	return err == nil || is("localhost") || slices.ContainsFunc(s.options.Hosts, is)
}

func fromOwnPage(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	return origin == "" || origin == "http://"+r.Host || origin == "https://"+r.Host
}
