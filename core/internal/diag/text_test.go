package diag

import (
	"encoding/json"
	"testing"
)

func TestTextsKeepTheirTemplateAndTypedArguments(t *testing.T) {
	for _, c := range []struct {
		text          Text
		english, json string
	}{
		{
			Say("%q has %.1f%% more", File("a/b.png"), 2.25), `"a/b.png" has 2.2% more`,
			`{"template":"{0} has {1}% more","args":[{"kind":"file","text":"\"a/b.png\"","value":"a/b.png"},{"kind":"number","text":"2.2"}]}`,
		},
		{
			Say("Use %v.", Flag("flipV", "no")), "Use --flip-v no.",
			`{"template":"Use {0}.","args":[{"kind":"option","text":"--flip-v no","option":"flipV","value":"no"}]}`,
		},
		{
			Say("%s is %v", "100%d {}", Template("cut off")), "100%d {} is cut off",
			`{"template":"{0} is {1}","args":[{"kind":"text","text":"100%d {}"},{"kind":"phrase","text":"cut off","phrase":{"template":"cut off"}}]}`,
		},
		{
			Say("no: %v", Malformed("it is empty")), "no: it is empty",
			`{"template":"no: {0}","args":[{"kind":"phrase","text":"it is empty","phrase":{"template":"it is empty"}}]}`,
		},
		{
			Say("%v", Names{"a", ""}), `"a", (unnamed)`,
			`{"template":"{0}","args":[{"kind":"names","text":"\"a\", (unnamed)","names":["a",""]}]}`,
		},
	} {
		if c.text.String() != c.english {
			t.Errorf("the English is %s, want %s", c.text, c.english)
		}
		if got, _ := json.Marshal(c.text); string(got) != c.json {
			t.Errorf("%s is\n%s, want\n%s", c.english, got, c.json)
		}
	}
}

func TestSubjectsTakeASlotButNoArgument(t *testing.T) {
	if key, arguments := Template("%d of {} need %v").Key(); key != "{0} of {1} need {2}" || arguments != 2 {
		t.Errorf("the key is %q, with %d arguments", key, arguments)
	}
}
