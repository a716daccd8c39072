name: conllpp
description: The entity types of CoNLL++, for English news

entity_types:
  - {name: PER, description: a person's name, exclude: titles}
  - {name: ORG, description: "a named company, agency, party or sports club"}
  - {name: LOC, description: "a named country, city, region or other place"}
  - {name: MISC, description: "a nationality, language, or named event, work or product"}
