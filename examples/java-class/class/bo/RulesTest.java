import org.junit.jupiter.api.Test;

class RulesTest {
    @Test
    void refusesADeposit() {}
}
