name: litigation
description: Courts, judges, parties, statutes, citations and rulings

entity_types:
  - {name: court, description: a named court or tribunal, exclude: the bare word court}
  - {name: judge, description: a judge's name, exclude: titles}
  - {name: party, description: "a named litigant: a person, company or public body", exclude: "bare roles such as plaintiff, names inside a case name"}
  - {name: lawyer, description: a named attorney or law firm}
  - {name: statute, description: "an act, rule, code section or constitutional provision"}
  - {name: case, description: a case name such as Smith v. Jones}
  - {name: citation, description: a reporter citation or docket number}
  - {name: date, description: a date or year, exclude: durations}
  - {name: money, description: a sum with its currency}

relations:
  - {name: sued, subject_type: party, object_type: party, template: "{subject} sued {object}", qualifiers: [claim]}
  - {name: represents, subject_type: lawyer, object_type: party, template: "{subject} represents {object}"}
  - {name: sits_on, subject_type: judge, object_type: court, template: "{subject} is a judge of {object}"}
  - {name: violated, subject_type: party, object_type: statute, template: "{subject} violated {object}"}
  - {name: liable_to, description: owes damages or costs, subject_type: party, object_type: party, template: "{subject} is liable to {object}", qualifiers: {amount: money}}
  - {name: ruled_for, description: a court or judge sides with a party, object_type: party, template: "{subject} ruled in favor of {object}"}
  - {name: decided, subject_type: court, object_type: case, template: "{subject} decided {object}"}
  - {name: reported_at, subject_type: case, object_type: citation, template: "{subject} is cited as {object}"}

events:
  - {name: filing, description: a suit or motion is brought, roles: [filer, against, claim, court, date]}
  - {name: hearing, description: a trial or argument is held, roles: [court, matter, date]}
  - {name: ruling, description: "a court holds, grants, denies, orders, affirms or reverses", roles: [{name: decider, description: the court or judge}, {name: matter, description: what is decided}, date]}
  - {name: appeal, description: a party seeks review, roles: [appellant, court, date]}
  - {name: violation, description: a law is broken, roles: [violator, law]}
  - {name: conviction, description: someone is found guilty or sentenced, roles: [defendant, offense, sentence]}
  - {name: settlement, description: a dispute ends by agreement, roles: [party, amount, date]}

examples:
  - text: On May 4, 2018, Laura Medina sued Apex Freight, Inc. for negligence in the Cook County Circuit Court.
    entities: {date: "May 4, 2018", party: [Laura Medina, "Apex Freight, Inc."], court: Cook County Circuit Court}
    relations:
      - {subject: Laura Medina, predicate: sued, object: "Apex Freight, Inc.", qualifiers: {claim: negligence}}
    events:
      - {type: filing, trigger: sued, arguments: {filer: Laura Medina, against: "Apex Freight, Inc.", claim: negligence, court: Cook County Circuit Court, date: "May 4, 2018"}}
  - text: Judge Helen Marsh of the District Court granted summary judgment for Norwood Bank.
    entities: {judge: Helen Marsh, court: District Court, party: Norwood Bank}
    relations:
      - {subject: Helen Marsh, predicate: sits_on, object: District Court}
      - {subject: Helen Marsh, predicate: ruled_for, object: Norwood Bank}
    events:
      - {type: ruling, trigger: granted, arguments: {decider: Helen Marsh, matter: summary judgment}}
  - text: The plaintiff bears the burden of proof on each element of the claim.
    entities: []
    relations: []
    events: []
  - text: The complaint alleges that Officer Dunn violated the Fourth Amendment and 42 U.S.C. § 1983.
    entities: {party: Dunn, statute: [Fourth Amendment, 42 U.S.C. § 1983]}
    relations:
      - {subject: Dunn, predicate: violated, object: Fourth Amendment, attributes: {assertion: alleged}}
      - {subject: Dunn, predicate: violated, object: 42 U.S.C. § 1983, attributes: {assertion: alleged}}
    events:
      - {type: violation, trigger: violated, arguments: {violator: Dunn, law: [Fourth Amendment, 42 U.S.C. § 1983]}, attributes: {assertion: alleged}}
  - text: In Baird v. Tolliver, 512 F.3d 204 (2008), the Ninth Circuit held that notice was required.
    entities: {case: Baird v. Tolliver, citation: 512 F.3d 204, date: "2008", court: Ninth Circuit}
    relations:
      - {subject: Baird v. Tolliver, predicate: reported_at, object: 512 F.3d 204}
      - {subject: Ninth Circuit, predicate: decided, object: Baird v. Tolliver}
    events:
      - {type: ruling, trigger: held, arguments: {decider: Ninth Circuit, matter: notice was required, date: "2008"}}
  - text: Greer Mills, represented by Paul Stein and Anita Rao, appealed to the Supreme Court.
    entities: {party: Greer Mills, lawyer: [Paul Stein, Anita Rao], court: Supreme Court}
    relations:
      - {subject: Paul Stein, predicate: represents, object: Greer Mills}
      - {subject: Anita Rao, predicate: represents, object: Greer Mills}
    events:
      - {type: appeal, trigger: appealed, arguments: {appellant: Greer Mills, court: Supreme Court}}
  - text: Justice Okoro ordered Delta Roofing to pay Simon Webb $85,000 in damages.
    entities: {judge: Okoro, party: [Delta Roofing, Simon Webb], money: "$85,000"}
    relations:
      - {subject: Delta Roofing, predicate: liable_to, object: Simon Webb, qualifiers: {amount: "$85,000"}}
      - {subject: Okoro, predicate: ruled_for, object: Simon Webb}
    events:
      - {type: ruling, trigger: ordered, arguments: {decider: Okoro, matter: "Delta Roofing to pay Simon Webb $85,000 in damages"}}
  - text: The City of Fairview did not violate Title VII, and the Court of Appeals affirmed the dismissal.
    entities: {party: City of Fairview, statute: Title VII, court: Court of Appeals}
    relations:
      - {subject: City of Fairview, predicate: violated, object: Title VII, attributes: {assertion: negated}}
    events:
      - {type: violation, trigger: violate, arguments: {violator: City of Fairview, law: Title VII}, attributes: {assertion: negated}}
      - {type: ruling, trigger: affirmed, arguments: {decider: Court of Appeals, matter: the dismissal}}
  - text: See Rule 12(b)(6); Ames v. Colby, 88 N.E.2d 17; In re Weller, No. 19-cv-0412.
    entities: {statute: Rule 12(b)(6), case: [Ames v. Colby, In re Weller], citation: [88 N.E.2d 17, No. 19-cv-0412]}
    relations:
      - {subject: Ames v. Colby, predicate: reported_at, object: 88 N.E.2d 17}
      - {subject: In re Weller, predicate: reported_at, object: No. 19-cv-0412}
    events: []
  - text: After a trial on 12 June 2019, Carl Jensen was convicted of wire fraud and given four years in prison.
    entities: {date: 12 June 2019, party: Carl Jensen}
    relations: []
    events:
      - {type: hearing, trigger: trial, arguments: {date: 12 June 2019}}
      - {type: conviction, trigger: convicted, arguments: {defendant: Carl Jensen, offense: wire fraud, sentence: four years in prison}}
  - text: Ortiz and Belmont Hospital settled for $1.2 million, said Ortiz's counsel, Hale & Burke LLP.
    entities: {party: [Ortiz, Belmont Hospital], money: $1.2 million, lawyer: Hale & Burke LLP}
    relations:
      - {subject: Hale & Burke LLP, predicate: represents, object: Ortiz}
    events:
      - {type: settlement, trigger: settled, arguments: {party: [Ortiz, Belmont Hospital], amount: $1.2 million}}
  - text: If the lien is valid, Kerr is liable to Union Credit.
    entities: {party: [Kerr, Union Credit]}
    relations:
      - {subject: Kerr, predicate: liable_to, object: Union Credit, attributes: {assertion: conditional}}
    events: []
  - text: That argument misreads both the record and the purpose of the statute.
    entities: []
    relations: []
    events: []
