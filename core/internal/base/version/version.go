// Package version is the one place that says which meshferry this is.
package version

// Number is also the version in web/package.json, which a test holds.
const Number = "0.2.0"

// Generator is what outputs say wrote them. The overwrite guard goes by its first word.
const Generator = "meshferry " + Number
