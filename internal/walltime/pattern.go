package walltime

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"equivocal/fault"
)

// Pattern reads a start time and named fields from file names, as {camera}_%Y%m%d_%H%M%S does.
//
// %Y, %y, %m, %d, %H, %M, %S, %f, %z and %s are as in strftime. {name} is any text within one
// folder or file name, and so is *, which is not kept. The pattern may match any part of a path.
type Pattern struct {
	text   string
	regexp *regexp.Regexp
	groups []string // the directive or field name of each group
}

var (
	patternToken = regexp.MustCompile(`(?s)%.?|\{[^{}%]+\}|.`)
	directives   = map[string]string{
		"%Y": `\d{4}`, "%y": `\d\d`, "%m": `\d\d`, "%d": `\d\d`, "%H": `\d\d`, "%M": `\d\d`, "%S": `\d\d`,
		"%f": `\d{1,9}`, "%z": `Z|[+-]\d\d:?\d\d`, "%s": `\d{9,19}`,
	}
)

// ParsePattern checks a pattern.
func ParsePattern(text string) (*Pattern, error) {
	const example = "write one such as {camera}_%Y%m%d_%H%M%S"
	p := &Pattern{text: text}
	var expression strings.Builder
	for _, token := range patternToken.FindAllString(text, -1) {
		switch {
		case token == "*":
			expression.WriteString(`[^/]*?`)
		case token == "%%":
			expression.WriteString("%")
		case token[0] == '%' && directives[token] == "":
			return nil, fault.New(fault.Syntax, "unknown directive %q in the name pattern", token).
				WithHint("there are: %s", "%Y %y %m %d %H %M %S %f %z %s")
		case token[0] == '%':
			expression.WriteString("(" + directives[token] + ")")
			p.groups = append(p.groups, token)
		case token[0] == '{' && len(token) > 1:
			expression.WriteString(`([^/]+)`)
			p.groups = append(p.groups, token[1:len(token)-1])
		default:
			expression.WriteString(regexp.QuoteMeta(token))
		}
	}
	has := func(group string) bool { return slices.Contains(p.groups, group) }
	timed := slices.ContainsFunc(p.groups, func(group string) bool { return group[0] == '%' })
	dated := has("%s") || (has("%Y") || has("%y")) && has("%m") && has("%d")
	if len(p.groups) == 0 || timed && !dated {
		return nil, fault.New(fault.Syntax, "the name pattern %q needs a whole date or only fields", text).WithHint("%s", example)
	}
	var err error
	// The leading part is greedy by whole folders, so the match nearest the file's own name wins.
	if p.regexp, err = regexp.Compile(`^(?:.*/)?[^/]*?` + expression.String()); err != nil {
		return nil, fault.New(fault.Syntax, "cannot read the name pattern %q", text).WithHint("%s", example)
	}
	return p, nil
}

// Match returns the fields in a path, and its start time as text for Parse, or "" if the pattern has none.
func (p *Pattern) Match(path string) (start string, fields map[string]string, err error) {
	found := p.regexp.FindStringSubmatch(path)
	if found == nil {
		return "", nil, fault.New(fault.BadValue, "%q does not match the name pattern %q", path, p.text)
	}
	parts, fields := map[string]string{}, map[string]string{}
	for i, group := range p.groups {
		if group[0] == '%' {
			parts[group] = found[i+1]
		} else {
			fields[group] = found[i+1]
		}
	}
	if parts["%d"] == "" {
		return parts["%s"], fields, nil
	}
	date := cmp.Or(parts["%Y"], "20"+parts["%y"]) + "-" + parts["%m"] + "-" + parts["%d"]
	start = date + " " + cmp.Or(parts["%H"], "00") + ":" + cmp.Or(parts["%M"], "00") + ":" + cmp.Or(parts["%S"], "00")
	if parts["%f"] != "" {
		start += "." + parts["%f"]
	}
	return start + parts["%z"], fields, nil
}

// Folders is the number of folders, above a file's own name, that the pattern speaks of.
func (p *Pattern) Folders() int { return strings.Count(p.text, "/") }
