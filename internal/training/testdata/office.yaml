name: office
entity_types: [person, company, place]
relations:
  - {name: works_for, subject_type: person, object_type: company, qualifiers: {site: place}}
  - {name: owns, object_type: company}
events:
  - {name: hiring, roles: [employer, person]}
  - {name: sale, roles: [seller]}
attributes:
  - {name: rank, applies_to: [person], options: [staff, chief]}
examples:
  - text: Zoë O'Neill joined Kestrel Ltd. in Hull. She then hired Bo Lund (林博).
    entities:
      - {text: Zoë O'Neill, type: person, attributes: {rank: chief}}
      - {text: Kestrel Ltd., type: company}
      - {text: Hull, type: place}
      - {text: Bo Lund, type: person, attributes: {rank: staff}}
    relations:
      - {subject: Zoë O'Neill, predicate: works_for, object: Kestrel Ltd., qualifiers: {site: Hull}}
      - {subject: Bo Lund, predicate: works_for, object: Kestrel Ltd.}
    events:
      - {type: hiring, trigger: hired, arguments: {employer: Zoë O'Neill, person: Bo Lund}}
  - text: Varo Group does not own "Acme & Sons".
    entities: {company: [Varo Group, Acme & Sons]}
    relations:
      - {subject: Varo Group, predicate: owns, object: Acme & Sons, attributes: {assertion: negated}}
    events: []
  - text: It rained all week.
    entities: []
    relations: []
    events: []
