package casement.tcp.handshake;

/** Why a handshake failed. The order is part of the wire format. */
public enum Refusal {
    NOT_CASEMENT("it does not speak Casement's protocol"),
    OTHER_JOB("it belongs to another job"),
    OTHER_BUILD("it runs another version of Casement"),
    OTHER_RANK("it is another rank"),
    NO_PROOF("the proof of the job's secret failed");

    private final String explanation;

    Refusal(String explanation) {
        this.explanation = explanation;
    }

    /** Returns a clause about the other end, for an error message. */
    public String explanation() {
        return explanation;
    }
}
