package report

import (
	"cmp"
	"time"

	"guardproof/internal/version"
)

// Assessed is a report that has an OCSF form.
type Assessed interface {
	Assessment() Assessment
}

// Assessment is the controls of one subject, as checked at one time.
type Assessment struct {
	Time                    time.Time
	Subject, SubjectVersion string
	Controls                []Control
}

// Control is one check of a subject.
type Control struct {
	Check
	ID, Class, Remedy string
}

// The numbers of OCSF 1.1.0 for a newly created Security Finding.
const (
	ocsfCategory, ocsfClass, ocsfCreate = 2, 2001, 1

	ocsfUnknown                             = 0
	ocsfInformational, ocsfMedium, ocsfHigh = 1, 3, 4
	ocsfNew, ocsfResolved                   = 1, 4
	ocsfSuccess, ocsfFailure                = 1, 2
)

// ocsfFindings gives a Security Finding to each control, passed or not.
func ocsfFindings(a Assessment) (events []any) {
	type object = map[string]any
	for _, c := range a.Controls {
		severity, state, status := ocsfInformational, ocsfResolved, ocsfSuccess
		switch {
		case c.Error != "":
			severity, state, status = ocsfMedium, ocsfNew, ocsfFailure
		case c.Failure != "":
			severity, state, status = ocsfHigh, ocsfNew, ocsfFailure
		case c.Skipped != "":
			state, status = ocsfUnknown, ocsfUnknown
		}
		finding := object{"uid": c.ID, "title": c.Name, "types": []string{c.Class}, "desc": cmp.Or(c.Error, c.Failure, c.Skipped, "passed")}
		if c.Remedy != "" {
			finding["remediation"] = object{"desc": c.Remedy}
		}
		events = append(events, object{
			"category_uid": ocsfCategory, "class_uid": ocsfClass, "activity_id": ocsfCreate, "type_uid": 100*ocsfClass + ocsfCreate,
			"time": a.Time.UnixMilli(), "severity_id": severity, "state_id": state, "status_id": status, "finding": finding,
			"resources": []object{{"name": a.Subject, "version": a.SubjectVersion}},
			"metadata":  object{"version": "1.1.0", "product": object{"name": "guardproof", "vendor_name": "guardproof", "version": version.Number}},
		})
	}
	return events
}
