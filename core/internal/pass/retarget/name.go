package retarget

import (
	"slices"
	"strings"
	"unicode"

	"github.com/meshferry/meshferry/core/internal/scene"
)

// The ways in which names are compared, strictest first.
const (
	withoutNamespace = iota // "mixamorig1:Hips" is "Hips"
	withoutSigns            // "hero:Hips" is "hero_Hips"
	withoutPrefix           // "hero_Hips" is "Hips", if most bones start alike
	spellings
)

type side int

const (
	left side = iota
	right
	middle
)

// A name is what a node's name says.
type name struct {
	spelled [spellings]string
	side    side
	// words are those that could name a part of the body, in lower case.
	words []string
	// isHelper is set for controls, ends and the like, which are named after a bone that they are not.
	isHelper, isTwist bool
}

var (
	twistWords  = strings.Fields("twist roll")
	helperWords = strings.Fields("ik fk ctrl ctl control mch org vis pole target end nub leaf tip slot socket weapon helper share tweak parent " +
		"metacarpal carpal palm in")
	idleWords = strings.Fields("jnt joint bone bind bn def bend j c m")
)

func readNames(nodes, bones []*scene.Node) map[*scene.Node]*name {
	names := make(map[*scene.Node]*name, len(nodes))
	words := make(map[*scene.Node][]string, len(nodes))
	for _, node := range nodes {
		own := node.Name[strings.LastIndexAny(node.Name, ":|")+1:]
		words[node] = splitWords(own)
		names[node] = &name{spelled: [spellings]string{strings.ToLower(own), strings.Join(splitWords(node.Name), "")}, side: middle}
	}
	prefix := sharedPrefix(bones, words)
	for _, node := range nodes {
		own := words[node]
		if len(own) > len(prefix) && slices.Equal(own[:len(prefix)], prefix) {
			own = own[len(prefix):]
		}
		names[node].spelled[withoutPrefix] = strings.Join(own, "")
		names[node].read(own)
	}
	return names
}

// splitWords cuts at signs, around numbers and before a capital that starts a word.
func splitWords(text string) (words []string) {
	for _, run := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		letters, start := []rune(run), 0
		for i := 1; i <= len(letters); i++ {
			if i == len(letters) || unicode.IsDigit(letters[i]) != unicode.IsDigit(letters[i-1]) ||
				unicode.IsUpper(letters[i]) && (unicode.IsLower(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1])) {
				words, start = append(words, strings.ToLower(string(letters[start:i]))), i
			}
		}
	}
	return words
}

func isNumber(word string) bool { return word[0] >= '0' && word[0] <= '9' }

// sharedPrefix returns the words that two thirds of the bones start with. It leaves them more than a number.
func sharedPrefix(bones []*scene.Node, words map[*scene.Node][]string) (prefix []string) {
	for len(bones) >= 3 {
		counts, next := map[string]int{}, ""
		for _, bone := range bones {
			own, at := words[bone], len(prefix)
			if len(own) <= at || !slices.Equal(own[:at], prefix) || !slices.ContainsFunc(own[at+1:], func(word string) bool { return !isNumber(word) }) {
				continue
			}
			if counts[own[at]]++; counts[own[at]]*3 >= len(bones)*2 && sideOf(own[at]) == middle {
				next = own[at]
			}
		}
		if next == "" || len(prefix) > 8 {
			break
		}
		prefix = append(prefix, next)
	}
	return prefix
}

func sideOf(word string) side {
	switch {
	case word == "l" || strings.HasPrefix(word, "left"):
		return left
	case word == "r" || strings.HasPrefix(word, "right"):
		return right
	}
	return middle
}

func (n *name) read(words []string) {
	for _, word := range words {
		if side := sideOf(word); side != middle {
			n.side, word = side, word[min(len(word), len([]string{"left", "right"}[side])):]
		}
		switch {
		case word == "" || isNumber(word) || slices.Contains(idleWords, word):
		case slices.Contains(twistWords, word) || strings.HasSuffix(word, "twist"):
			n.isHelper, n.isTwist = true, true
		case word == "metacarpal" && slices.Contains(n.words, "thumb"): // Only a thumb's is a joint of its own.
		case slices.Contains(helperWords, word):
			n.isHelper = true
		default:
			n.words = append(n.words, word)
		}
	}
}

// part returns the part of the body that the name's longest known ending stands for.
func (n *name) part() part {
	for i := range n.words {
		if known := partNamed[strings.Join(n.words[i:], "")]; known != unknown && !n.isHelper {
			return known
		}
	}
	return unknown
}

// A part is what a word says about a bone. Some words fit two bones, which the hierarchy tells apart.
type part int

const (
	unknown part = iota
	hipsPart
	spinePart
	neckPart
	headPart
	upperArmPart
	eitherArmPart
	forearmPart
	handPart
	thighPart
	eitherLegPart
	shinPart
	footPart
	toePart
)

var partNamed = map[string]part{
	"hips": hipsPart, "hip": hipsPart, "pelvis": hipsPart, "spine": spinePart, "neck": neckPart, "head": headPart,
	"upperarm": upperArmPart, "uparm": upperArmPart, "armupper": upperArmPart, "shldr": upperArmPart, "arm": eitherArmPart,
	"forearm": forearmPart, "lowerarm": forearmPart, "lowarm": forearmPart, "armlower": forearmPart, "elbow": forearmPart,
	"hand": handPart, "wrist": handPart,
	"thigh": thighPart, "upleg": thighPart, "upperleg": thighPart, "legupper": thighPart, "leg": eitherLegPart,
	"shin": shinPart, "calf": shinPart, "knee": shinPart, "lowerleg": shinPart, "lowleg": shinPart, "leglower": shinPart,
	"foot": footPart, "ankle": footPart, "toe": toePart, "toes": toePart, "toebase": toePart, "ball": toePart,
}

const fingerCount = 5

var fingerNamed = map[string]int{"thumb": 0, "index": 1, "middle": 2, "mid": 2, "ring": 3, "pinky": 4, "little": 4}

// finger returns which finger the name's last such word says, from the thumb, or -1.
func (n *name) finger() int {
	for _, word := range slices.Backward(n.words) {
		if finger, known := fingerNamed[strings.TrimSuffix(word, "finger")]; known && !n.isHelper {
			return finger
		}
	}
	// Biped counts: Finger0 is the thumb, and Finger01 its second joint.
	_, number, _ := strings.Cut(n.spelled[withoutPrefix], "finger")
	if number != "" && number[0] >= '0' && number[0] < '0'+fingerCount && !n.isHelper {
		return int(number[0] - '0')
	}
	return -1
}
