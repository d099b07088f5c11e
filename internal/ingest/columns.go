package ingest

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"equivocal/fault"
)

// Role is what a column holds.
type Role string

// The roles, by the names that users give them.
const (
	RoleVideo  Role = "video"
	RoleFrame  Role = "frame"
	RoleID     Role = "id"
	RoleClass  Role = "class"
	RoleScore  Role = "score"
	roleTime   Role = "time"
	roleX1     Role = "x1"
	roleY1     Role = "y1"
	roleX2     Role = "x2"
	roleY2     Role = "y2"
	roleCX     Role = "cx"
	roleCY     Role = "cy"
	roleX      Role = "x"
	roleY      Role = "y"
	roleWidth  Role = "width"
	roleHeight Role = "height"
	RoleBox    Role = "box" // four numbers in one cell

	// Any number of columns can have these.
	roleAttribute Role = "attribute"
	roleNumber    Role = "number"
	roleSkip      Role = "skip"
)

// usualNames lists the names of each role as PlainName gives them, best first.
var usualNames = map[Role][]string{
	RoleVideo: strings.Fields("video vid videoid videoname clip clipid clipname sequence seq sequenceid sequencename seqname recording recordingid"),
	RoleFrame: strings.Fields("frame fid frameid framenumber frameindex frameidx framenum frameno framenr framecount"),
	RoleID: strings.Fields("trackerid trackid oid objectid objid trackingid instanceid targetid tid track " +
		"trajectoryid trajid id agentid playerid vehicleid personid animalid pedestrianid pedid carid " +
		"trackletid tracknumber trackno trajectory identity individual particle object"),
	RoleClass:  strings.Fields("classname class categoryname category label objectclass objecttype type cls classid categoryid"),
	RoleScore:  strings.Fields("score confidence conf probability prob"),
	roleTime:   strings.Fields("timestamp datetime time ts utc unixtime epoch frametime"),
	roleX1:     strings.Fields("x1 xmin minx left xtl tlx xleft topleftx"),
	roleY1:     strings.Fields("y1 ymin miny top ytl tly ytop toplefty"),
	roleX2:     strings.Fields("x2 xmax maxx right xbr brx xright bottomrightx"),
	roleY2:     strings.Fields("y2 ymax maxy bottom ybr bry ybottom bottomrighty"),
	roleCX:     strings.Fields("cx xc xcenter xcentre centerx centrex centroidx xcentroid"),
	roleCY:     strings.Fields("cy yc ycenter ycentre centery centrey centroidy ycentroid"),
	roleX:      strings.Fields("x posx xpos positionx"),
	roleY:      strings.Fields("y posy ypos positiony"),
	roleWidth:  strings.Fields("width w"),
	roleHeight: strings.Fields("height h"),
	RoleBox:    strings.Fields("xyxy ltrb tlbr tlwh ltwh cxcywh xywh bbox box"),
}

var (
	coordinateRoles = []Role{roleX1, roleY1, roleX2, roleY2, roleCX, roleCY, roleX, roleY, roleWidth, roleHeight, RoleBox}
	// A coordinate's name may start with a word for the box and end with its units, as in bbox_left_px.
	boxPrefixes  = []string{"", "bbox", "box2d", "box", "bb"}
	unitSuffixes = map[string]Units{
		"": "", "px": Pixels, "pixels": Pixels, "pct": Percent, "percent": Percent,
		"n": Fraction, "norm": Fraction, "normalized": Fraction, "normalised": Fraction, "rel": Fraction,
	}
	meanings = sync.OnceValue(listMeanings) // not at start-up, which every backend and parallel worker pays for
)

// meaning is what a column's name says.
type meaning struct {
	role  Role
	rank  int // the lowest wins a role; 0 is the user's choice
	name  string
	units Units
}

func listMeanings() map[string]meaning {
	all := map[string]meaning{}
	for role, names := range usualNames {
		for rank, name := range names {
			all[name] = meaning{role: role, rank: rank + 1, name: name}
		}
	}
	for _, role := range coordinateRoles {
		for rank, name := range usualNames[role] {
			for _, prefix := range boxPrefixes {
				for suffix, units := range unitSuffixes {
					if _, taken := all[prefix+name+suffix]; !taken {
						all[prefix+name+suffix] = meaning{role, rank + 1, name, units}
					}
				}
			}
		}
	}
	return all
}

// PlainName keeps a name's letters and digits, in lower case.
func PlainName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, strings.ReplaceAll(name, "%", "percent"))
}

// IsSize reports whether the role is a box's width or height.
func (r Role) IsSize() bool { return r == roleWidth || r == roleHeight }

// IsPosition reports whether the role says where a box is.
func (r Role) IsPosition() bool { return !r.IsSize() && slices.Contains(coordinateRoles, r) }

// Columns is the user's word on a table's columns.
type Columns struct {
	// Names replace the header, or stand for a missing one.
	Names []string
	// Roles gives the role of columns by their names in the header.
	Roles map[string]Role
}

// ParseColumns reads either every column's name in order, with "-" for one to skip,
// or pairs such as "frame=Time step,id=Fish".
func ParseColumns(text string) (Columns, error) {
	var columns Columns
	if text == "" {
		return columns, nil
	}
	for item := range strings.SplitSeq(text, ",") {
		left, name, paired := strings.Cut(item, "=")
		if left = strings.TrimSpace(left); !paired {
			columns.Names = append(columns.Names, left)
			continue
		}
		role := meanings()[PlainName(left)].role
		if many := Role(left); many == roleAttribute || many == roleNumber || many == roleSkip {
			role = many
		}
		if role == "" {
			known := []string{string(roleAttribute), string(roleNumber), string(roleSkip)}
			for _, role := range slices.Sorted(maps.Keys(usualNames)) {
				known = append(known, string(role))
			}
			return columns, fault.NotFound("column role", left, known).WithHint("write ROLE=NAME, where ROLE is one of %s", strings.Join(known, ", "))
		}
		if columns.Roles == nil {
			columns.Roles = map[string]Role{}
		}
		columns.Roles[strings.TrimSpace(name)] = role
	}
	return columns, nil
}

// Check refuses a role for a column that a header lacks, unless it may grow and the rows can do without that column.
func (c Columns) Check(header []string, mayGrow bool) error {
	for _, name := range slices.Sorted(maps.Keys(c.Roles)) {
		optional := slices.Contains([]Role{RoleClass, RoleScore, roleTime, roleAttribute, roleNumber, roleSkip},
			c.Roles[name])
		present := slices.ContainsFunc(header, func(column string) bool { return strings.EqualFold(column, name) })
		if !present && (!mayGrow || !optional) {
			return fault.NotFound("column", name, header)
		}
	}
	return nil
}

// Known counts the cells of a row that name a column with a role, to tell a header from other rows.
func (c Columns) Known(row []string) int {
	n := 0
	for _, cell := range row {
		if c.meaning(cell).role != "" {
			n++
		}
	}
	return n
}

// RoleOf returns the role of a column, or "".
func (c Columns) RoleOf(name string) Role { return c.meaning(name).role }

// Skips reports whether the user has asked for a column to be left out.
func (c Columns) Skips(name string) bool { return c.meaning(name).role == roleSkip }

func (c Columns) meaning(name string) meaning {
	usual := meanings()[PlainName(name)]
	for chosen, role := range c.Roles {
		if strings.EqualFold(chosen, name) {
			return meaning{role: role, name: usual.name, units: usual.units}
		}
	}
	return usual
}
