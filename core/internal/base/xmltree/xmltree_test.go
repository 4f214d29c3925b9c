package xmltree

import (
	"fmt"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

// outline prints a tree as name[attribute=value]"text"(children).
func outline(e Element) string {
	text := e.Name()
	for place, name := range e.AttrNames() {
		text += fmt.Sprintf("[%s=%s]", name, e.Value(place))
	}
	// Only the tokenizer makes line ends alike, and no reader minds them.
	if content := strings.Join(strings.Fields(e.Text()), " "); content != "" {
		text += `"` + content + `"`
	}
	var children []string
	for child := range e.Children("") {
		children = append(children, outline(child))
	}
	if children != nil {
		text += "(" + strings.Join(children, " ") + ")"
	}
	return text
}

func read(text string, options Options) string {
	root, err := Parse([]byte(text), options, &diag.Log{})
	if err != nil {
		return "error: " + err.Error()
	}
	return outline(root)
}

var documents = []struct{ name, text, want string }{
	{"plain", `<a x="1"><b x="2"/><b x="3"/><c>t</c></a>`, `a[x=1](b[x=2] b[x=3] c"t")`},
	{"quotes", `<a><b x='"' y="'"/><b x='1' y="2"/><b x='' y="3"/></a>`, `a(b[x="][y='] b[x=1][y=2] b[x=][y=3])`},
	{"signs in values", `<a><b x="1"/><b x="/>"/><b x="a/b=c"></b></a>`, `a(b[x=1] b[x=/>] b[x=a/b=c])`},
	{"white space in tags", "<a\n\tx = \"1\"\r\n><b\t/></a\n>", `a[x=1](b)`},
	{"comments", `<!-- <x> --><a>1 <!-- 2 > <b y="> -->3<!---->4<c/></a>`, `a"1 34"(c)`},
	{"CDATA", `<a>1<![CDATA[ <b/> &amp; ]]]>2<![CDATA[3]]></a>`, `a"1 <b/> &amp; ]23"`},
	{"references", `<a><b x="1"/><b x="&lt;&#x4e2d;&#65;">&quot;&amp;&apos;&gt;</b></a>`, `a(b[x=1] b[x=<中A]""&'>")`},
	{"bare ampersands", `<a x="R&D">salt & pepper</a>`, `a[x=R&D]"salt & pepper"`},
	{"entities", `<!DOCTYPE a [<!ENTITY e "1 2"><!ENTITY f SYSTEM "side.txt">]><a x="&e;">&f;</a>`, `a[x=&e;]"&f;"`},
	{"prefixes", `<m:a xmlns:m="u" m:x="1"><?skip this?></m:a>`, `a[xmlns:m=u][x=1]`},
	{"other bytes", "<a><b x=\"\xd6\xd0\x01\"/><b x=\"\xce\xc4\">\xff&amp;\U0010FFFD</b></a>", "a(b[x=\xd6\xd0\x01] b[x=\xce\xc4]\"\xff&\U0010FFFD\")"},
	{"declared encoding", "<?xml version='1.0' encoding='GB2312'?><a x=\"\xd6\xd0\">\xce\xc4</a>", `a[x=中]"文"`},
	{"falsely declared UTF-16", `<?xml version="1.0" encoding="utf-16"?><a>中</a>`, `a"中"`},
	{"mark before a declaration", "\ufeff<?xml version='1.0' encoding='latin1'?><a>é</a>", `a"é"`},
	{"padding", "\n <a/>\x00\x00", `a`},

	{"unknown encoding", `<?xml version="1.0" encoding="klingon"?><a/>`, `error: it declares the encoding "klingon", which is not known; save it as UTF-8`},
	{"UTF-16 without a mark", "<\x00a\x00/\x00>\x00", "error: it is not XML, or it is UTF-16 or UTF-32 without a byte order mark; save it as UTF-8"},
	{"no element", "1 2 3", "error: it is not XML, or it is cut short before its first element"},
	{"cut in text", "<a><b>1 2", "error: it is cut short: it ends inside <b>; copy or export it again"},
	{"cut in a tag", `<a><b x="1"/><b x="`, "error: it is cut short: it ends inside <a>; copy or export it again"},
	{"wrong end", "<a>\r\n<b>\r\n</a>", "error: line 3: <b> is ended by </a>"},
	{"stray end", "</a>", "error: line 1: </a> ends an element that has not begun"},
	{"bad tag", "<a>\n<b x=\"<\"/>\n</a>", `error: line 2: this is not well-formed XML: <b x="<"/>`},
	{"too deep", strings.Repeat("<a>", maxDepth+1), "error: its elements nest deeper than the limit of 10000 levels"},
}

func TestParse(t *testing.T) {
	for _, test := range documents {
		t.Run(test.name, func(t *testing.T) {
			testkit.Equal(t, read(test.text, Options{}), test.want)
			testkit.Equal(t, read(test.text, Options{tokenizeAll: true}), test.want)
		})
	}
}

func TestFilesSavedOtherwiseReadTheSame(t *testing.T) {
	for name, text := range testkit.Variants("<?xml version=\"1.0\"?>\n<a x=\"中\">\n<b>1 2\n3</b>\n</a>\n") {
		if got := read(text, Options{}); got != `a[x=中](b"1 2 3")` || !StartsWith([]byte(text), "a") {
			t.Errorf("with %s it is %s, and recognised: %v", name, got, StartsWith([]byte(text), "a"))
		}
	}
	if StartsWith([]byte("# about <a>"), "a") {
		t.Error("prose that mentions the root was taken for XML")
	}
}

func TestDeclaredEntitiesAreReported(t *testing.T) {
	log := &diag.Log{}
	if _, err := Parse([]byte(`<!DOCTYPE a [<!ENTITY e "1">]><a/>`), Options{}, log); err != nil {
		t.Fatal(err)
	}
	testkit.Warns(t, log, "xml-entities")
}

func TestTakenElementsLeaveTheTree(t *testing.T) {
	var taken []string
	got := read(`<a><b x="1"/><c y="2"/><b x="3"><d/></b><c y="4"/></a>`, Options{Take: func(e Element) (bool, error) {
		if e.Name() == "b" {
			taken = append(taken, outline(e)+" in "+e.Parent().Name())
		}
		return e.Name() == "b", nil
	}})
	testkit.Equal(t, got, "a(c[y=2] c[y=4])")
	testkit.Equal(t, taken, "[b[x=1] in a b[x=3](d) in a]")
}

func TestNavigation(t *testing.T) {
	root, _ := Parse([]byte(`<a><b n=" 7 " f="0,5"><c>2.5</c></b><c n="x"/></a>`), Options{}, &diag.Log{})
	b, absent := root.Child("b"), root.Child("c", "d", "e")
	testkit.Equal(t, []any{b.IntAttr("n", -1), b.FloatAttr("f", -1), b.Child("c").Float(-1), root.Child("c").IntAttr("n", -1)}, "[7 0.5 2.5 -1]")
	testkit.Equal(t, []int{len(root.Descendants("c")), len(b.Descendants("c")), b.Size(), absent.Size()}, "[2 1 2 0]")
	if absent.Exists() || absent.Name()+absent.Text()+absent.Attr("n") != "" || root.Next().Exists() || root.Parent().Exists() {
		t.Error("an absent element is not empty")
	}
	if !b.Contains(b.First()) || b.Contains(b.Next()) {
		t.Error("an element should contain its child and not its sibling")
	}
}

// FuzzParse checks that the short cuts change nothing in what the tokenizer accepts.
func FuzzParse(f *testing.F) {
	for _, test := range documents[:len(documents)-1] {
		f.Add(test.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		quick, thorough := read(text, Options{}), read(text, Options{tokenizeAll: true})
		if quick != thorough && !strings.HasPrefix(thorough, "error: ") {
			t.Errorf("%q reads as %q, but by the tokenizer alone as %q", text, quick, thorough)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	var rows, lists strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&rows, "<vertex x=\"%d.25\" y=\"-1.%d\" z=\"0.5\"/>\n", i, i)
	}
	for i := range 2000 {
		fmt.Fprintf(&lists, "<source id=\"s%d\">\n<array count=\"192\">%s</array>\n<param name=\"X\"/>\n</source>\n", i, strings.Repeat("-0.2573971 ", 192))
	}
	for name, body := range map[string]string{"rows": rows.String(), "lists": lists.String()} {
		data := []byte("<a>" + body + "</a>")
		for _, tokenizeAll := range []bool{false, true} {
			b.Run(fmt.Sprintf("%s/tokenizeAll=%v", name, tokenizeAll), func(b *testing.B) {
				b.SetBytes(int64(len(data)))
				for b.Loop() {
					if _, err := Parse(data, Options{tokenizeAll: tokenizeAll}, &diag.Log{}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
