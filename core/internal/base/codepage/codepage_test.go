package codepage

import "testing"

func TestSpell(t *testing.T) {
	for _, c := range []struct{ label, raw, want string }{
		{"gbk", "\xce\xdd\xb6\xa5.png", "屋顶.png"},
		{" GB2312 ", "\xc4\xbe", "木"}, // These bytes are sound UTF-8 too.
		{"shift_jis", "\x95\x5c", "表"},
		{"latin1", "T\xfcr \x80", "Tür €"},
		{"", "T\xfcr", "T%FCr"},
		{"", "屋顶", "屋顶"},
	} {
		if got := Spell(c.label, c.raw); got != c.want {
			t.Errorf("%q in %q is %q, want %q", c.raw, c.label, got, c.want)
		}
	}
}

func TestLabels(t *testing.T) {
	for label, want := range map[string]string{"": "utf-8", "UTF8": "utf-8", "big5": "legacy", "cp936x": "unknown", "iso-2022-kr": "unknown"} {
		got := "utf-8"
		if legacy, err := IsLegacy(label); err != nil {
			got = "unknown"
		} else if legacy {
			got = "legacy"
		}
		if got != want {
			t.Errorf("%q is %s, want %s", label, got, want)
		}
	}
}
