package web_test

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"guardproof/internal/rawjson"
	"guardproof/internal/store"
	"guardproof/internal/web"
)

func TestEveryOperationNeedsItsRole(t *testing.T) {
	eachServer(t, func(c client) {
		reader, uploader := must(c.store.CreateKey(c.t.Context(), "r", store.Reader)), must(c.store.CreateKey(c.t.Context(), "u", store.Uploader))
		c.withKey("").do(200, "GET /health").has("status", "ok")
		operations := 0
		for path, methods := range must(rawjson.Parse([]byte(c.withKey("").do(200, "GET /openapi.json").text))).Get("paths").Members() {
			for method := range methods.Members() {
				request := strings.ToUpper(method.Text()) + " " + strings.ReplaceAll(path.Text(), "{id}", "missing")
				if operations++; request == "GET /health" {
					continue
				}
				c.withKey("").do(401, request)
				c.withKey(store.NewSecret()).do(401, request)
				if method.Text() != "get" {
					c.withKey(reader).do(403, request)
				} else if strings.Contains(request, "missing") {
					c.withKey(reader).do(404, request)
				} else {
					c.withKey(reader).do(200, request)
				}
				if request != "PUT /runs/missing" {
					c.withKey(uploader).do(403, request)
				}
			}
		}
		if operations < 32 {
			c.t.Errorf("only %d operations are described", operations)
		}
		must(0, c.store.RevokeKey(c.t.Context(), "r"))
		c.withKey(reader).do(401, "GET /runs")
		c.do(404, "GET /runs/"+c.key)
		for _, key := range []string{c.key, reader, uploader} {
			if strings.Contains(string(c.log.Bytes()), key) {
				c.t.Error("a key is in the log")
			}
		}
	})
}

func TestSigningInAllowsOnlyReading(t *testing.T) {
	eachServer(t, func(c client) {
		var cookie string
		visit := func(want int, method, address, form string) (page string) {
			c.t.Helper()
			r := must(http.NewRequest(method, address, strings.NewReader(form)))
			r.Header.Set("Cookie", cookie)
			r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
			response, err := http.DefaultTransport.RoundTrip(r)
			if err != nil {
				c.t.Fatal(err)
			}
			defer response.Body.Close()
			if response.StatusCode != want {
				c.t.Fatalf("%s %s: got %d, want %d", method, r.URL.Path, response.StatusCode, want)
			}
			for _, set := range response.Cookies() {
				if cookie = set.Name + "=" + set.Value; !set.HttpOnly {
					c.t.Error("scripts can read the cookie")
				}
			}
			return response.Header.Get("Location") + string(must(io.ReadAll(response.Body)))
		}
		if !strings.HasPrefix(visit(303, "GET", c.origin+"/", ""), "/ui/") || !strings.Contains(visit(401, "GET", c.origin+"/ui/runs", ""), "<form") {
			c.t.Error("a stranger is not led to the form")
		}
		visit(401, "GET", web.SignInLink(c.origin, "wrong"), "")
		visit(403, "GET", web.SignInLink(c.origin, must(c.store.CreateKey(c.t.Context(), "u", store.Uploader))), "")
		visit(303, "GET", web.SignInLink(c.origin, c.key), "")
		if visit(200, "GET", c.origin+"/ui/runs", "") != "the dashboard" || strings.Contains(cookie+string(c.log.Bytes()), c.key) {
			c.t.Error("the dashboard is not served, or the key is in the cookie or the log")
		}
		visit(200, "GET", c.origin+"/runs", "")
		visit(401, "POST", c.origin+"/runs/x/cancel", "")
		visit(405, "POST", c.origin+"/ui/", "")
		cookie = strings.Replace(cookie, ".1", ".9", 1) // a later expiry
		visit(401, "GET", c.origin+"/ui/", "")

		visit(303, "POST", c.origin+"/login", url.Values{"key": {must(c.store.CreateKey(c.t.Context(), "r", store.Reader))}}.Encode())
		visit(200, "GET", c.origin+"/ui/", "")
		must(0, c.store.RevokeKey(c.t.Context(), "r"))
		visit(401, "GET", c.origin+"/ui/", "")
	})
}
