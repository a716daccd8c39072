name: ace05
description: The events of ACE 2005, for English news

events:
  - {name: "Life:Be-Born", description: someone is born, roles: [Person, Time, Place]}
  - {name: "Life:Marry", description: people marry, roles: [Person, Time, Place]}
  - {name: "Life:Divorce", description: people divorce, roles: [Person, Time, Place]}
  - {name: "Life:Injure", description: someone is hurt, roles: [Agent, Victim, Instrument, Time, Place]}
  - {name: "Life:Die", description: someone dies or is killed, roles: [Agent, Victim, Instrument, Time, Place]}
  - {name: "Movement:Transport", description: people or things move or are moved, roles: [Agent, Artifact, Vehicle, Price, Origin, Destination, Time]}
  - {name: "Transaction:Transfer-Ownership", description: "something is bought, sold or handed over", roles: [Buyer, Seller, Beneficiary, Artifact, Price, Time, Place]}
  - {name: "Transaction:Transfer-Money", description: money is given or lent, roles: [Giver, Recipient, Beneficiary, Money, Time, Place]}
  - {name: "Business:Start-Org", description: an organization is founded, roles: [Agent, Org, Time, Place]}
  - {name: "Business:Merge-Org", description: organizations merge, roles: [Org, Time, Place]}
  - {name: "Business:Declare-Bankruptcy", description: an organization goes bankrupt, roles: [Org, Time, Place]}
  - {name: "Business:End-Org", description: an organization closes, roles: [Org, Time, Place]}
  - {name: "Conflict:Attack", description: a violent act, roles: [Attacker, Target, Instrument, Time, Place]}
  - {name: "Conflict:Demonstrate", description: "a protest, strike or riot", roles: [Entity, Time, Place]}
  - {name: "Contact:Meet", description: people meet in person, roles: [Entity, Time, Place]}
  - {name: "Contact:Phone-Write", description: people call or write, roles: [Entity, Time]}
  - {name: "Personnel:Start-Position", description: someone starts a job, roles: [Person, Entity, Position, Time, Place]}
  - {name: "Personnel:End-Position", description: someone leaves a job, roles: [Person, Entity, Position, Time, Place]}
  - {name: "Personnel:Nominate", description: someone is proposed for a post, roles: [Person, Agent, Position, Time, Place]}
  - {name: "Personnel:Elect", description: someone wins an election, roles: [Person, Entity, Position, Time, Place]}
  - {name: "Justice:Arrest-Jail", description: someone is arrested or jailed, roles: [Person, Agent, Crime, Time, Place]}
  - {name: "Justice:Release-Parole", description: someone is freed from custody, roles: [Person, Entity, Crime, Time, Place]}
  - {name: "Justice:Trial-Hearing", description: a court hears a case, roles: [Defendant, Prosecutor, Adjudicator, Crime, Time, Place]}
  - {name: "Justice:Charge-Indict", description: someone is charged with a crime, roles: [Defendant, Prosecutor, Adjudicator, Crime, Time, Place]}
  - {name: "Justice:Sue", description: a lawsuit is brought, roles: [Plaintiff, Defendant, Adjudicator, Crime, Time, Place]}
  - {name: "Justice:Convict", description: someone is found guilty, roles: [Defendant, Adjudicator, Crime, Time, Place]}
  - {name: "Justice:Sentence", description: a punishment is set, roles: [Defendant, Adjudicator, Crime, Sentence, Time, Place]}
  - {name: "Justice:Fine", description: a fine is imposed, roles: [Entity, Adjudicator, Money, Crime, Time, Place]}
  - {name: "Justice:Execute", description: a death sentence is carried out, roles: [Person, Agent, Crime, Time, Place]}
  - {name: "Justice:Extradite", description: someone is sent abroad for trial, roles: [Agent, Person, Destination, Origin, Crime, Time]}
  - {name: "Justice:Acquit", description: someone is found not guilty, roles: [Defendant, Adjudicator, Crime, Time, Place]}
  - {name: "Justice:Pardon", description: a sentence is lifted, roles: [Defendant, Adjudicator, Crime, Time, Place]}
  - {name: "Justice:Appeal", description: a ruling is taken to a higher court, roles: [Defendant, Prosecutor, Adjudicator, Crime, Time, Place]}
