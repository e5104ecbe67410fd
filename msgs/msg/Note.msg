# Something learned. A later note of the same kind and subject replaces it. One with no value removes it.
string PARAPHRASE="paraphrase"  # A line, and the plain sentence that it was confirmed to mean.
string ALIAS="alias"            # A name, and the words that it stands for.
string SEEN="seen"              # A small thing, and where it was last seen.
string TOLD="told"              # A thing, and where someone said that it is.
string LANDMARK="landmark"      # A large thing, and where it stands.
string KEPT="kept"              # A kind of thing and a place, and how often one was found there.
string SETTING="setting"        # Something that the user has switched on or off.
string RULE="rule"              # A rule's title, and its formula.
string PROGRESS="progress"      # A rule, and what is left of it after the actions so far.
string TRAIT="trait"            # A thing and a word, and whether someone said that it fits.
string SHOWN="shown"            # A view's key and a name, and the sense of that Tag.
string MAP="map"                # A number, and the floor, rooms and furniture that were seen there.
string PLACE="place"            # The id of a room, a piece of furniture or a spot, and its name.

string kind
string subject
string value
uint64 time_ns       # When, by the wall clock.
