package casement.tcp;

import casement.link.Engine;
import casement.link.Transport;
import casement.link.TransportProvider;
import casement.pmi.Bootstrap;

/** Offers TCP as the transport of last resort. No socket is opened and no Netty class loaded before {@link #open}. */
public final class TcpTransportProvider implements TransportProvider {
    @Override
    public String name() {
        return "tcp";
    }

    @Override
    public int priority() {
        return 10;
    }

    @Override
    public Transport open(Bootstrap bootstrap, Engine engine) {
        return JobNetwork.open(bootstrap, engine);
    }
}
