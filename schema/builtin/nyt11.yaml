name: nyt11
description: The relations of NYT11, for English news

relations:
  - {name: /people/person/nationality, description: a person's country, subject_type: person, object_type: country, template: "{subject} is a citizen of {object}"}
  - {name: /location/country/capital, description: a country's capital, subject_type: country, object_type: city, template: "the capital of {subject} is {object}"}
  - {name: /location/location/contains, description: a place holds a smaller one, subject_type: location, object_type: location, template: "{subject} contains {object}"}
  - {name: /people/deceased_person/place_of_death, description: where a person died, subject_type: person, object_type: location, template: "{subject} died in {object}"}
  - {name: /people/person/children, description: a person's child, subject_type: person, object_type: person, template: "{subject} is a parent of {object}"}
  - {name: /people/person/place_of_birth, description: where a person was born, subject_type: person, object_type: location, template: "{subject} was born in {object}"}
  - {name: /people/person/place_lived, description: where a person lives or lived, subject_type: person, object_type: location, template: "{subject} has lived in {object}"}
  - {name: /location/country/administrative_divisions, description: a country's state or province, subject_type: country, object_type: location, template: "{subject} has the region {object}"}
  - {name: /location/administrative_division/country, description: the country of a state or province, subject_type: location, object_type: country, template: "{subject} is a region of {object}"}
  - {name: /business/person/company, description: a person's employer, subject_type: person, object_type: organization, template: "{subject} works for {object}"}
  - {name: /location/neighborhood/neighborhood_of, description: the city or borough of a neighborhood, subject_type: location, object_type: location, template: "{subject} is a neighborhood of {object}"}
  - {name: /business/company/founders, description: a company's founder, subject_type: organization, object_type: person, template: "{subject} was founded by {object}"}
