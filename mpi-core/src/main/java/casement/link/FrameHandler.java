package casement.link;

/** Takes the incoming frames of one kind. It runs under the engine's lock, on any thread, and never blocks. */
public interface FrameHandler {
    /**
     * Any exception means that the frame was malformed, and ends the job.
     *
     * @param from the channel to the sender, over the transport that the frame came by
     */
    void onFrame(Channel from, Frame frame);
}
