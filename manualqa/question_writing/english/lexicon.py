"""The words of manuals that a general parser knows too little about."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A phrase that opens with one of these is an instruction, whatever follows.
PLAIN_VERBS = word_set(
    """activate add adjust allow apply assemble assign attach avoid bind browse calibrate cancel check choose
    configure confirm connect create customise customize deactivate delete descale detach determine disable
    disassemble disconnect dispose edit eject enable enlarge ensure enter erase fasten find get hide identify
    improve initialize insert inspect install keep listen locate loosen lubricate maintain make manage modify
    navigate operate optimise optimize perform personalise personalize prepare prevent protect provide put
    receive recharge reconnect reduce refer reinstall remove rename replace restore retrieve rotate save see
    select send specify synchronise synchronize take tighten unfold uninstall unlock unpack unpair unplug
    unscrew verify wipe"""
)
# These are nouns or adjectives too, as in "Control panel".
INSTRUCTION_VERBS = PLAIN_VERBS | word_set(
    """access answer back block boot bring call capture change charge check clean clear close consult contact
    control convert copy cut decrease dial display download drag drain drive dry empty end exit export
    fill fit fix flash fold follow format go hold import increase join launch leave let lift link
    load lock log look lower mark measure mount move mute open pair park pause pay place play plug position
    pour power press print program pull push raise read record refill register release repair repeat reset
    restart resume return rinse run scan schedule screw search secure set share shift show shut sign skip
    slide sort start stop store stream swipe switch sync tap test touch track transfer
    transport try tune turn type update upgrade upload use view wait wash watch wear write zoom"""
)
NOMINALISED = {
    "activation": "activate",
    "adjustment": "adjust",
    "adjustments": "adjust",
    "calibration": "calibrate",
    "cleaning": "clean",
    "configuration": "configure",
    "disposal": "dispose of",
    "folding": "fold",
    "inspection": "inspect",
    "installation": "install",
    "maintenance": "maintain",
    "mounting": "mount",
    "pairing": "pair",
    "registration": "register",
    "removal": "remove",
    "replacement": "replace",
    "setup": "set up",
    "update": "update",
    "upgrade": "upgrade",
}

DETERMINERS = word_set("the a an your my all any each every some other another both multiple two no new")
PARTICLES = word_set("up on off out in down back")
PREPOSITIONS = word_set(
    """about above after against at before behind below beneath between by during for from in inside into near
    of on onto over through to under using via with within without"""
)

# What a specification measures.
ATTRIBUTES = word_set(
    """accuracy amount angle area bandwidth capacity charge class clearance consumption
    current depth diameter dimension displacement distance dose duration format frequency gain gap height
    humidity impedance input interval length level life limit load material number output period power
    precision pressure quantity radius range rate rating ratio resistance resolution response sensitivity size
    speed standard supply temp temperature thickness time torque type velocity version voltage volume wattage
    weight width"""
)
# What one can point at.
PARTS = word_set(
    """antenna arm basket battery bin bolt bracket brush button cable camera cap compartment connector
    cover dial dispenser door drawer fan filter gauge handle hole hook hose indicator inlet
    jack key keyboard knob lamp latch led lens lever lid light lock microphone motor outlet panel
    pedal plug port rack reader receiver reservoir screw sensor slider slot socket speaker stick
    switch tank terminal tray valve vent wheel"""
)
PRODUCTS = word_set("apparatus appliance device equipment instrument machine product tool unit vehicle")
ABSTRACTIONS = word_set(
    """agreement architecture background consideration design detail example feature issue metric safety
    support use"""
)
# These take no article.
MASS_NOUNS = word_set(
    """access air audio care compatibility condensation content data help information maintenance mode music
    noise performance power privacy safety security software sound storage support text video water"""
)
# What works in some way.
FEATURES = word_set("control feature function lock mode protection system timer")
# Alone after "the", these could mean many things.
GENERIC_NOUNS = word_set(
    """app application area bar belt box button cable cap category change channel character code color colour
    condition content control cover data dialog direction display effect error feature field file folder
    function icon image indicator information input issue item key knob lamp led level lever light line list
    location menu message method mode name number one operation option order output page parameter part pin
    position problem procedure process program range resolution result screen section selection sensor service
    setting signal size slider source speed state status step switch symbol system tab test text time type
    value view window"""
)
# A heading made only of these, or ending in one of the second set, names no topic.
EMPTY_WORDS = word_set(
    """about additional advanced and appendix attention available basic before caution chapter common danger
    details english example examples features first for function functions general getting guide important in
    index item items main manual memo menu method misc miscellaneous mode more name new next no note notes
    notice of off on operation operations option options or other others part prerequisites procedure product
    purpose read reference related remark remarks result results section setting settings specification
    specifications start started step steps summary system table task technical the this tip tips to topics
    troubleshooting type usage use user using warning warnings yes your"""
)
DOCUMENT_WORDS = word_set(
    """chart contents description descriptions diagram guide history information instruction instructions
    introduction list manual notes objectives overview preface problems procedure statement steps summary
    table tips"""
)


def singular(word: str) -> str:
    """Good enough to look a word up in the sets above."""
    word = word.lower()
    if word.endswith("ies"):
        return f"{word[:-3]}y"
    if word.endswith(("ches", "shes", "sses", "xes")):
        return word[:-2]
    return word[:-1] if is_plural(word) else word


def is_plural(word: str) -> bool:
    return len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is", "lens", "'s", "’s"))


def head_of(phrase: str) -> str:
    """The noun that a noun phrase is about, as written: the last word before any preposition or bracket."""
    words = phrase.split("(")[0].split() or [""]
    ends = [i for i, word in enumerate(words) if i and word.lower() in PREPOSITIONS]
    return words[min(ends, default=len(words)) - 1]


def is_among(phrase: str, nouns: frozenset[str]) -> bool:
    return singular(head_of(phrase)) in nouns
