package graph

import (
	"regexp"
	"slices"
	"strings"
)

// class is an entity type, with what its name says about how its members are named. Only people
// and organisations have short names: "hepatitis" is not short for "hepatitis B", nor "Kansas" for "Kansas City".
type class struct {
	name, key string
	// Both are true of a type, such as "party", that holds people and organisations.
	people, organisations bool
}

var (
	peopleWords = strings.Fields(`person persons people per individual patient clinician doctor physician nurse
		judge lawyer attorney counsel witness author employee 人 人物 人名 姓名 患者 医生 法官 律师`)
	organisationWords = strings.Fields(`organization organizations organisation organisations org company companies
		corporation business firm institution agency 机构 组织 组织机构 公司 企业`)
	partyWords = strings.Fields(`party parties plaintiff defendant claimant petitioner respondent appellant provider 当事人 原告 被告`)

	camelCase = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
)

// newClass goes by the last word of the type's name: "other_person" holds people, "patient_age" does not.
func newClass(name string) *class {
	parts := words(camelCase.ReplaceAllString(name, "$1 $2"))
	if len(parts) > 1 && parts[len(parts)-1] == "name" {
		parts = parts[:len(parts)-1]
	}
	head := parts[len(parts)-1]
	party := slices.Contains(partyWords, head)
	return &class{
		name:          name,
		key:           strings.ToLower(name),
		people:        party || slices.Contains(peopleWords, head),
		organisations: party || slices.Contains(organisationWords, head),
	}
}
