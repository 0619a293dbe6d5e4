// Package version names this build.
package version

// Number is set by release builds with -ldflags -X.
var Number = "0.1.0-dev"
