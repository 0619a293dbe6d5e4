package rawjson

import (
	"encoding/json"
	"encoding/json/jsontext"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// rebuild reads a value through the package's accessors alone.
func rebuild(v Value) any {
	switch v.Kind() {
	case Object:
		object := map[string]any{}
		for key := range v.Members() {
			object[key.Text()] = rebuild(v.Get(key.Text()))
		}
		return object
	case Array:
		array := []any{}
		for item := range v.Items() {
			array = append(array, rebuild(item))
		}
		return array
	case String:
		return v.Text()
	case Number:
		return json.Number(v.Raw())
	case Null:
		return nil
	}
	return v.Kind() == True
}

func FuzzAgreesWithTheStandardLibrary(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1,-2.5e3,{"b\u0041":null}] , "c" : "x\ny", "d":{}, "e":[[],true,false]}`,
		` 9007199254740993 `, `{"a":1,"a":2}`, `[1,]`, `{} {}`, `"\ud800"`, ``, `{"a"`, `1,`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		v, err := Parse(raw)
		if err != nil {
			if jsontext.Value(raw).IsValid() && !strings.Contains(err.Error(), "deeper") {
				t.Fatalf("refused valid JSON: %v", err)
			}
			return
		}
		var want any
		dec := json.NewDecoder(strings.NewReader(string(raw)))
		dec.UseNumber()
		if err := dec.Decode(&want); err != nil || !jsontext.Value(raw).IsValid() {
			t.Fatalf("accepted invalid JSON: %v", err)
		}
		if got := rebuild(v); !reflect.DeepEqual(got, want) {
			t.Fatalf("read %#v, want %#v", got, want)
		}
	})
}

func TestAmbiguousJSONOnlyParsesLoosely(t *testing.T) {
	for _, raw := range []string{`{"a":1,"\u0061":2}`, "\"\xff\"", `"\ud800"`} {
		if _, err := Parse([]byte(raw)); err == nil {
			t.Errorf("Parse accepted %q", raw)
		}
		if _, err := ParseLoose([]byte(raw)); err != nil {
			t.Errorf("ParseLoose(%q): %v", raw, err)
		}
	}
}

func TestDepthLimit(t *testing.T) {
	nested := func(n int) []byte { return []byte(strings.Repeat("[", n) + strings.Repeat("]", n)) }
	if _, err := Parse(nested(MaxDepth)); err != nil {
		t.Error(err)
	}
	if _, err := Parse(nested(MaxDepth + 1)); err == nil {
		t.Error("accepted nesting past the limit")
	}
}

func TestEditsLeaveOtherBytesAlone(t *testing.T) {
	v, _ := Parse([]byte(`{"n" : 9007199254740993, "s":"\u0078", "o":{"k":"old"}, "t":["old"]}`))
	got := v.Edited(Edit{v.Get("o", "k"), []byte(`"inner"`)}, Edit{v.Get("o"), []byte(`1`)})
	if want := `{"n" : 9007199254740993, "s":"\u0078", "o":1, "t":["old"]}`; string(got) != want {
		t.Errorf("Edited = %s", got)
	}
	got = v.MapStrings(strings.NewReplacer("old", "new").Replace)
	if want := `{"n" : 9007199254740993, "s":"\u0078", "o":{"k":"new"}, "t":["new"]}`; string(got) != want {
		t.Errorf("MapStrings = %s", got)
	}
}

func TestStringsComeWithTheirKeys(t *testing.T) {
	v, _ := Parse([]byte(`{"a":["x",{"b":"y"}]}`))
	var got []string
	for key, text := range v.Strings() {
		got = append(got, key.Text()+"="+text.Text())
	}
	if want := []string{"=a", "a=x", "=b", "b=y"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestClash(t *testing.T) {
	for raw, want := range map[string]string{
		`{"name":1,"other":2,"Other":3}`: "",
		`{"name":1,"NAME":2}`:            "NAME",
		`{"name":1,"name":2}`:            "name",
		`{"paramſ":1}`:                   "paramſ",
	} {
		v, _ := ParseLoose([]byte(raw))
		if got, _ := v.Clash("name", "params"); got != want {
			t.Errorf("Clash(%s) = %q, want %q", raw, got, want)
		}
	}
}

func TestManyTinyValuesAreIndexedWithoutRegrowing(t *testing.T) {
	const values = 1 << 20
	raw := []byte(`["a,\":[",` + strings.Repeat("0,", values-3) + "0]")
	if got := MostValues(raw); got != values {
		t.Errorf("counted %d values, want %d", got, values)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := Parse(raw)
	runtime.ReadMemStats(&after)
	if perValue := (after.TotalAlloc - before.TotalAlloc) / values; err != nil || perValue > 16 {
		t.Errorf("%d bytes for each value, error %v", perValue, err)
	}
}
