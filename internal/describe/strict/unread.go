package strict

// unread blames a token, or else the first unknown word from there on, which is what a pattern will have missed.
func (p *parser) unread(at int) *Unread {
	at = max(at, 0)
	if m, ok := p.longest("covered", at); ok && (p.followsMotion() || p.token(at).Is("cover")) {
		return &Unread{From: p.tokens[at].From, To: p.tokens[m.at-1].To, Covered: true}
	}
	if m := p.phraseAt(at); m.measure.fold != "" && !m.measure.window.Given && m.measure.phrase(m) == nil {
		return &Unread{From: p.tokens[at].From, To: p.tokens[m.at-1].To, Unwindowed: true}
	}
	for i := at; i < len(p.tokens); i++ {
		if place, length := p.Place(p.from(i)); length > 0 && i > at && place != "picture" {
			if zones, _ := p.oneZoneAt(i); zones == nil && i <= at+3 && !p.starts("zone", at+1) &&
				!p.starts("zone", i) {
				return &Unread{From: p.tokens[at].From, To: p.tokens[i+length-1].To, Place: place}
			}
		}
		if p.unknown(i) {
			last := i
			for p.unknown(last + 1) {
				last++
			}
			verb := i == at && p.subjects != nil || p.token(i).Participle() && (p.nounPhraseAt(last+1) == nil || !p.token(i).Past())
			return &Unread{From: p.tokens[i].From, To: p.tokens[last].To, Unknown: true, Verb: verb}
		}
	}
	return &Unread{From: p.token(at).From, To: p.token(len(p.tokens) - 1).To}
}

func (p *parser) unknown(at int) bool {
	t := p.token(at)
	if _, end := p.numberAt(at); end > at || t.Text == "" || t.Text == "," {
		return false
	}
	if t.IsAny(book().words) {
		return false
	}
	for start := max(at-2, 0); start <= at; start++ {
		_, _, noun := p.Noun(p.from(start))
		_, quality := p.Quality(p.from(start))
		_, thing := p.Possession(p.from(start), nil)
		_, zone := p.oneZoneAt(start)
		_, kind := p.zonesOfAKind(start)
		_, keypoint := p.keypointAt(start)
		if max(start+max(noun, quality, thing), zone, kind, keypoint, p.past("measure", start), p.phraseAt(start).at) > at {
			return false
		}
	}
	return p.boundFor(at) == nil
}
